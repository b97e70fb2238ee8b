import { Component, type ReactNode } from "react";

interface Props {
  children: ReactNode;
  /** Shown in their place if they cannot be drawn. */
  otherwise?: ReactNode;
}

/** Keeps a fault in drawing one part from blanking the whole page. */
export class Fallible extends Component<Props, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    if (!this.state.error) return this.props.children;
    return (
      this.props.otherwise ?? (
        <p className="problem" role="alert">
          This could not be shown: {this.state.error.message}
        </p>
      )
    );
  }
}
