// Queries to start from, by what they ask. The first is shown when the view opens.
export const queryExamples: Record<string, string> = {
  "The most edited files": `MATCH (s:Session)-[:CALLED]->()-[:EDITED]->(f:File)
RETURN f.path AS file, count(*) AS edits, collect(DISTINCT s.host) AS agents
ORDER BY edits DESC, file LIMIT 20`,
  "Errors that recur": `MATCH (s:Session)-[:CALLED]->()-[:FAILED_WITH]->(e:Error)
RETURN e.text AS error, count(*) AS times, count(DISTINCT s) AS sessions
ORDER BY sessions DESC, times DESC LIMIT 20`,
  "The latest failed commands": `MATCH (c:ToolCall {failed: true})-[:RAN]->(command:Command)
RETURN c.id AS event, c.time AS time, command.text AS ran
ORDER BY time DESC LIMIT 20`,
  "The prompts that led to most calls": `MATCH (p:Prompt)-[:LED_TO]->(c:ToolCall)
RETURN p.id AS event, count(c) AS calls, left(p.text, 120) AS prompt
ORDER BY calls DESC LIMIT 20`,
  "The largest sessions": `MATCH (s:Session)
RETURN s.id AS session, s.title AS title, s.started AS started, s.tokens AS tokens
ORDER BY tokens DESC LIMIT 20`,
  "What tasks wait for": `MATCH (t:Task)-[:AFTER*1..]->(first:Task)
WHERE NOT first.status IN ['accepted', 'cancelled']
RETURN DISTINCT t.id AS task, t.title AS title, first.id AS waitsFor
ORDER BY task`,
};
