// A form whose values go into the address when it is sent. Until then they are a draft.
import type { FormEvent, KeyboardEvent } from "react";

import { useAskAgain } from "../api/client";
import { pushParams, usePlace, type Params } from "../app/address";
import { useVisitState } from "../app/memory";
import { Notice } from "./parts";

interface QuestionField {
  name: string;
  label: string;
  placeholder?: string;
  /** Makes it a box of several lines. */
  rows?: number;
  /** Its value while the address has none. */
  usual?: string;
  isNarrow?: boolean;
}

export function submitOnCtrlEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
}

export function Question({
  fields,
  action,
  resets,
}: {
  fields: QuestionField[];
  action: string;
  resets?: Params;
}) {
  const { params } = usePlace();
  const askAgain = useAskAgain();
  const [draft, setDraft] = useVisitState<Params>("question", {});
  const asked = ({ name, usual }: QuestionField) => params[name] ?? usual ?? "";
  const typed = (field: QuestionField) => draft[field.name] ?? asked(field);
  const isEdited = fields.some((field) => typed(field) !== asked(field));

  function send(event: FormEvent) {
    event.preventDefault();
    setDraft(undefined);
    if (isEdited)
      pushParams({ ...resets, ...Object.fromEntries(fields.map((field) => [field.name, typed(field)])) });
    else askAgain();
  }

  return (
    <form className="question" onSubmit={send} onKeyDown={submitOnCtrlEnter}>
      {fields.map((field) => {
        const Field = field.rows ? "textarea" : "input";
        return (
          <label key={field.name} className={field.rows ? "whole" : field.isNarrow ? "narrow" : ""}>
            <span>{field.label}</span>
            <Field
              rows={field.rows}
              placeholder={field.placeholder}
              autoComplete="off"
              spellCheck={false}
              value={typed(field)}
              onChange={(event) => setDraft({ ...draft, [field.name]: event.target.value })}
            />
          </label>
        );
      })}
      <button className="primary">{action}</button>
      {isEdited && fields.some((field) => asked(field)) && (
        <Notice>The results are for the form as it was last sent.</Notice>
      )}
    </form>
  );
}
