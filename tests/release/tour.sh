#!/usr/bin/env bash
# Runs the demo and every command, in a new folder whose paths have spaces and accents. It needs
# only bash and git, so that it can prove an installation. Answers are left in FOLDER/answers.
#   tour.sh ANNALS FOLDER SERVER_URL
set -euo pipefail
if [ -z "${IS_CLEAN:-}" ]; then
  exec env -i IS_CLEAN=1 PATH="$PATH" HOME="$2/Zoë Müller" TMPDIR="$2/temp é" bash "$0" "$@"
fi
annals=$1 answers=$2/answers server=$3
project="$HOME/my café"
mkdir -p "$answers" "$TMPDIR" "$project/src" "$HOME/.claude/projects/p"
cd "$project"
count=100
servers=()
trap '[ ${#servers[@]} = 0 ] || kill "${servers[@]}"' EXIT

answer_file() { answer=$answers/$((count += 1))-$1; }

# step COMMAND ARGUMENT...
step() {
  answer_file "$1"
  # shellcheck disable=SC2086  # A command may be two words.
  "$annals" --json $1 "${@:2}" >"$answer" || {
    echo "annals $*: $(<"$answer")" >&2
    exit 1
  }
}

expect() {
  grep -qF -- "$1" "$answer" && return
  echo "$answer lacks $1: $(<"$answer")" >&2
  exit 1
}

# Starts a server, and sets url.
start() {
  mkfifo "$TMPDIR/$1"
  "$annals" "$@" --port 0 >"$TMPDIR/$1" 2>/dev/null &
  servers+=($!)
  exec {output}<"$TMPDIR/$1"
  read -r -u "$output" url
  answer_file "$1"
}

get() {
  local port=${url##*127.0.0.1:}
  port=${port%%/*}
  exec {socket}<>"/dev/tcp/127.0.0.1/$port"
  printf 'GET %s HTTP/1.1\r\nHost: 127.0.0.1:%s\r\nConnection: close\r\n\r\n' "$1" "$port" >&"$socket"
  cat <&"$socket" >"$answer"
}

# The demo.
"$annals" --demo why src/orders/checkout.ts | grep -F 'Edited for' >/dev/null
step status --demo
step search connection pool --demo --limit 8
step search --demo --literal 'pool.connect('
step fix "Property 'waitingClients' does not exist" --demo
step blame src/orders/checkout.ts --demo
step why src/orders/checkout.ts --demo
step fix 'timeout exceeded when trying to connect' --demo
step handoff --demo
step show 89a489d2 --demo
step show 89a489d2 --demo --outline
step show last --demo --kind prompt,reply
step show 89a489d2 --demo --find pool --numbers
step sessions --demo
step sessions --demo --branch main
step resume 89a489d2 --demo
step usage --demo --by day,month,model,host,workspace,session
step usage --demo --by block,week,branch,task --limit 3
step statusline --demo </dev/null
step profile 89a489d2 --demo --target 15m
step profile --since 2020-01-01 --demo
expect '"costliest_sessions":[{'
step 'profile prefix' 5d1c7e02 --demo
step 'profile compare' 89a489d2 --vs b2507468 --demo
step 'profile gate' 89a489d2 --min-completed 1 --of 1 --demo
step guard 89a489d2 --demo
step query 'MATCH (s:Session) RETURN s.host, count(*)' --demo
step query 'MATCH (s:Session) RETURN s.id' --demo --explain
step 'graph schema' --demo
step 'task show' 1 --demo
for view in tasks ready late blockers facts summary; do step board --view "$view" --demo; done

# A project, and its history.
echo '{"scripts": {"test": "node --test"}}' >package.json
printf '[impact]\nrunner = ["true"]\n' >annals.toml
echo 'export const price = 1;' >'src/prix été.js'
echo 'import "./prix été.js";' >'src/prix été.test.js'
git init -q
git add .
git -c user.name=test -c user.email=test@example.com commit -qm start
log=$HOME/.claude/projects/p/s1.jsonl
cat >"$log" <<EOF
{"type":"user","uuid":"u1","sessionId":"s1","cwd":"$project","timestamp":"2026-03-14T09:00:00Z","message":{"role":"user","content":"count the walruses"}}
not a record
EOF
step index 2>/dev/null
step search walrus
expect '"session":"s1"'
step export --out "$HOME/my history é.jsonl"
step index "$HOME/my history é.jsonl"
step show s1 --html --out "$HOME/à lire.html"
step 'workspace list'
step redact --yes
echo 'export const price = 2;' >'src/prix été.js'
step affected --stats
expect 'src/prix été.test.js'
step affected --run

# The board.
step 'task add' 'Bound the pool' --verify 'test -d src' --label bug
step 'task add' Release --after 1
step 'task add' Docs
step 'task edit' 2 --priority 1
step 'task lead' 1
step 'task claim' --next --actor worker
step 'task release' 1 --actor worker
step 'task claim' 1 --actor worker
step 'task reassign' 1 --to helper
step 'task handoff' 1 --to worker --note 'start here'
step 'fact add' 'it leaks' --task 1 --kind blocker --evidence 'src/prix été.js' --line 1
step 'fact add' mended --task 1 --kind decision --resolves 1
step 'fact show' 1
step 'task submit' 1
step 'task reject' 1 --reason 'not yet'
step 'task claim' 1 --actor helper
step 'task submit' 1
step 'task verify' 1
step 'task accept' 1
expect '"status":"accepted"'
step 'task cancel' 3
step 'task done' 2 --waive 'nothing to test'
step 'task show' 1
step 'task list' --all
step board --view handoffs
step 'board export' --out "$HOME/tâches à faire.jsonl"
step 'board import' "$HOME/tâches à faire.jsonl"

# A graph.
cat >"$HOME/mon schéma.toml" <<EOF
[nodes.City]
key = "name"
properties = { name = "text" }
[edges.ROAD]
from = "City"
to = "City"
[[load]]
file = "mes cités.csv"
node = "City"
EOF
# In UTF-16, which needs a module of the C library.
printf '\xff\xfen\0a\0m\0e\0\n\0Z\0\xfc\0r\0i\0c\0h\0\n\0' >"$HOME/mes cités.csv"
step 'graph create' map --schema "$HOME/mon schéma.toml"
step 'graph load' map "$HOME"
step query --graph map 'MATCH (c:City) RETURN c.name'
expect Zürich
printf '[nodes.Canton]\nkey = "name"\nproperties = { name = "text" }\n' >>"$HOME/mon schéma.toml"
step 'graph alter' map --schema "$HOME/mon schéma.toml"
expect Canton
step 'graph purge' map --before 2026-01-01 --yes
step 'graph list'
expect map
step 'graph create' spare --schema "$HOME/mon schéma.toml"
step 'graph drop' spare --yes

# Agents, and the other doors.
step setup claude --yes
step doctor --rebuild-index
expect '"ok":true'
step setup claude --remove --yes
answer_file hook
"$annals" hook claude >"$answer" <<EOF
{"hook_event_name":"SessionStart","source":"compact","session_id":"s1","cwd":"$project","transcript_path":"$log"}
EOF
expect SessionStart
answer_file mcp
"$annals" mcp >"$answer" <<EOF
{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"search","arguments":{"query":"walrus"}}}
EOF
expect walruses
start serve
get "/api/search?query=walrus&token=${url##*token=}"
expect walruses
start record --upstream "${url%/*}"
get /api/search
expect token

# The model, as far as it goes without a download.
step 'model status'
expect '"installed":false'
answer_file 'model install'
"$annals" --json model install --from "$project" >"$answer" || true
expect 'holds no intact copy'
step 'model remove'
helper=$(dirname "$(readlink -f "$(command -v "$annals")")")/../libexec/annals/annals-model
"$helper" "$TMPDIR" 1 <<<'{"embed": []}' | grep -F 'not installed' >/dev/null

# A team.
step 'team init' --db "$server"
step 'team push' --db "$server"
step 'team push' --board --db "$server"
step 'team grant' pg_monitor --db "$server"
step search walrus --db "$server"
expect '"session":"s1"'

# Upkeep.
step backup "$HOME/copie de sûreté"
step salvage "$HOME/copie sauvée"
step forget s1 --yes
step search walrus --store "$HOME/copie de sûreté"
expect '"session":"s1"'
mkdir "$HOME/new place"
step 'workspace merge' "$project" "$HOME/new place" --yes

commands=0
while read -r command; do
  compgen -G "$answers/???-$command" >/dev/null || {
    echo "the tour leaves out $command" >&2
    exit 1
  }
  commands=$((commands + 1))
done < <("$annals" --help | sed -n '/^Every day/,/^Flags/s/^  \([a-z ]*[a-z]\)  .*/\1/p')
[ "$commands" -gt 0 ]
echo "The demo and all $commands commands ran."
