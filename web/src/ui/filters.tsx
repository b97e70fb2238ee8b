// Fields whose values live in the address, and apply at once.
import { useAnswer } from "../api/client";
import { replaceParams, usePlace } from "../app/address";
import { Notice } from "./parts";

interface ChoiceProps {
  name: string;
  label: string;
  /** Pairs of a value and its text. The value of the usual one is empty. */
  options: [string, string][];
}

export function Choice({ name, label, options }: ChoiceProps) {
  const value = usePlace().params[name] ?? "";
  const isListed = options.some(([known]) => known === value);
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => replaceParams({ [name]: event.target.value })}
    >
      {[...options, ...(isListed ? [] : [[value, value]])].map(([known, text]) => (
        <option key={known} value={known}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Switch({ name, label }: { name: string; label: string }) {
  const isOn = Boolean(usePlace().params[name]);
  return (
    <label className="inline">
      <input type="checkbox" checked={isOn} onChange={() => replaceParams({ [name]: isOn ? "" : "on" })} />
      {label}
    </label>
  );
}

export function AgentChoice() {
  const hosts = useAnswer("status", {}).data?.hosts ?? [];
  const options = hosts.map((host): [string, string] => [host, host]);
  return <Choice name="host" label="Agent" options={[["", "Any agent"], ...options]} />;
}

const isDate = (text = "") => /^\d{4}-\d\d-\d\d$/.test(text);

function DateField({ name, label }: { name: string; label: string }) {
  const value = usePlace().params[name];
  return (
    <label className="inline dim">
      {label}
      <input
        type="date"
        max="9999-12-31"
        value={isDate(value) ? value : ""}
        onChange={(event) => replaceParams({ [name]: event.target.value })}
      />
    </label>
  );
}

/** Sets `since` and `until`. `usual` names the period that holds without them. */
export function PeriodChoice({ usual = "Any time" }: { usual?: string }) {
  const { since = "", until } = usePlace().params;
  const periods = new Map([
    ["", usual],
    ["today", "Today"],
    ["1w", "Last 7 days"],
    ["30d", "Last 30 days"],
    ["365d", "Last 365 days"],
  ]);
  const isCustom = Boolean(until) || !periods.has(since);
  return (
    <>
      <select
        aria-label="Period"
        value={isCustom ? "custom" : since}
        onChange={(event) => replaceParams({ since: event.target.value, until: "" })}
      >
        {[...periods]
          .filter(([value, text]) => value === "" || value === since || text !== usual)
          .map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        {isCustom && (
          <option value="custom">{!since || isDate(since) ? "These dates" : `Since ${since}`}</option>
        )}
      </select>
      <DateField name="since" label="From" />
      <DateField name="until" label="To" />
      {isDate(since) && isDate(until) && since > (until ?? "") && (
        <Notice>The first date is after the last.</Notice>
      )}
    </>
  );
}
