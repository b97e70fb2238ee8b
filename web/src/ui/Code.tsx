import { Fragment, memo } from "react";

import { highlightedLines } from "./highlight";

// A terminal's colours and cursor movements, which would show as litter.
// eslint-disable-next-line no-control-regex
const terminalCodes = /\x1B\[[0-?]*[ -/]*[@-~]/g;

export const withoutTerminalCodes = (text: string) => text.replace(terminalCodes, "");

export const Code = memo(function Code({ text, language }: { text: string; language?: string }) {
  const shown = withoutTerminalCodes(text).replace(/\n$/, "");
  return (
    <pre className="code">
      {language
        ? highlightedLines(shown, language).map((line, at) => (
            <Fragment key={at}>
              {at > 0 && "\n"}
              {line}
            </Fragment>
          ))
        : shown}
    </pre>
  );
});
