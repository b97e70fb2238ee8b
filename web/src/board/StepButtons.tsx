// A row of steps, and the form of the one that is chosen.
import { useEffect, useRef, type FormEvent } from "react";

import { useChange } from "../api/client";
import type { Task } from "../api/shapes";
import { address, currentProject } from "../app/address";
import { useKept } from "../app/memory";
import { Problem } from "../ui/Answered";
import { Notice } from "../ui/parts";
import { submitOnCtrlEnter } from "../ui/Question";
import type { Step, StepField, Typed } from "./steps";

interface FieldProps {
  field: StepField;
  value: string;
  isFirst: boolean;
  onChange: (value: string) => void;
}

function Field({ field, value, isFirst, onChange }: FieldProps) {
  const Input = field.isLong ? "textarea" : "input";
  return (
    <label className={field.isLong || isFirst ? "whole" : ""}>
      <span>{field.label}</span>
      {field.options ? (
        <select value={value} onChange={(event) => onChange(event.target.value)}>
          {field.options.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      ) : (
        <Input
          value={value}
          required={field.isRequired}
          autoFocus={isFirst}
          autoComplete="off"
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </label>
  );
}

interface StepButtonsProps {
  /** What the steps are about. Typed text is kept under this name. */
  subject: string;
  steps: Step[];
  /** A refusal is shown only until this changes, as its cause may have gone. */
  state: unknown;
}

export function StepButtons({ subject, steps, state }: StepButtonsProps) {
  const key = `${currentProject()} ${subject}`;
  const [chosenName, choose] = useKept(`${key} step`, "");
  const [draft, setDraft] = useKept<Typed>(`${key} ${chosenName}`, {});
  const taken = useRef<Step>(undefined);
  const { change, error, reset, isPending } = useChange((answer) => {
    if (taken.current?.opensTask) location.hash = address("board", (answer as { task: Task }).task.id);
    setDraft(undefined);
    choose(undefined);
  });
  const isRefused = error !== null;
  const stateText = JSON.stringify(state);
  useEffect(() => {
    if (isRefused) reset();
    // eslint-disable-next-line react-hooks/exhaustive-deps -- only a change of state ends a refusal
  }, [stateText]);

  const chosen = steps.find(({ name }) => name === chosenName);
  const valueOf = (field: StepField) => draft[field.name] ?? field.initial ?? field.options?.[0] ?? "";
  const orphaned = chosen ? [] : Object.values(draft).filter(Boolean);

  function take(step: Step) {
    taken.current = step;
    if (isRefused) reset();
    choose(step.fields && step !== chosen ? step.name : undefined);
    if (!step.fields) change(step.route, step.values({}));
  }

  function send(event: FormEvent) {
    event.preventDefault();
    if (!chosen?.fields) return;
    const typed = Object.fromEntries(chosen.fields.map((field) => [field.name, valueOf(field)]));
    change(chosen.route, chosen.values(typed));
  }

  return (
    // A double click's second click is ignored: another button may be under the pointer by then.
    <div className="steps" onClickCapture={(event) => event.detail > 1 && event.preventDefault()}>
      <div className="row wraps">
        {steps.map((step) => (
          <button
            key={step.name}
            type="button"
            className={step.isPrimary && !chosen ? "primary" : ""}
            aria-expanded={step.fields && step === chosen}
            disabled={isPending}
            onClick={(event) => event.defaultPrevented || take(step)}
          >
            {step.name}
            {step.fields && "…"}
          </button>
        ))}
      </div>
      {chosen?.fields && (
        <form key={chosen.name} className="question" onSubmit={send} onKeyDown={submitOnCtrlEnter}>
          {chosen.fields.map((field, at) => (
            <Field
              key={field.name}
              field={field}
              value={valueOf(field)}
              isFirst={at === 0}
              onChange={(value) => setDraft({ ...draft, [field.name]: value })}
            />
          ))}
          <div className="row whole">
            <button className="primary" disabled={isPending}>
              {chosen.sendLabel ?? chosen.name}
            </button>
            <button type="button" onClick={() => take(chosen)}>
              Close
            </button>
          </div>
        </form>
      )}
      {orphaned.length > 0 && (
        <Notice>{`“${chosenName}” is no longer possible. You had typed: ${orphaned.join(" · ")}`}</Notice>
      )}
      {error && <Problem error={error} />}
    </div>
  );
}
