import { useMutation } from "@tanstack/react-query";
import { useEffect, useState, type ReactNode } from "react";

import { Problem } from "./Answered";
import { Notice } from "./parts";

const confirmationMs = 1500;

export function CopyButton({
  text,
  label = "Copy",
  isQuiet,
}: {
  text: string;
  label?: string;
  isQuiet?: boolean;
}) {
  const [outcome, setOutcome] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(""), confirmationMs);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setOutcome("Copied"),
      () => setOutcome("Not copied"),
    );
  return (
    <button type="button" className={isQuiet ? "quiet" : ""} onClick={() => void copy()} aria-live="polite">
      {outcome || label}
    </button>
  );
}

export function download(name: string, type: string, content: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Saves a page that needs no server. */
export function ShareButton({
  name,
  page,
}: {
  name: string;
  page: () => Promise<{ html: string }>;
}): ReactNode {
  const { mutate, isPending, isSuccess, error } = useMutation({
    mutationFn: page,
    onSuccess: ({ html }) => download(`${name}.html`, "text/html", html),
  });
  return (
    <>
      <button type="button" disabled={isPending} onClick={(event) => event.detail > 1 || mutate()}>
        Share as a file
      </button>
      {isSuccess && (
        <Notice>
          Known secrets, user names and addresses are masked, but read the file before you pass it on.
        </Notice>
      )}
      {error && <Problem error={error} />}
    </>
  );
}
