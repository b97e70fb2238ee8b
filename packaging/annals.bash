# shellcheck shell=bash
# Completes annals in bash.
_annals() {
  local table=$'\n''@WORDS@'
  local command=annals wanted='' typed=${COMP_WORDS[COMP_CWORD]} word owner kind
  COMPREPLY=()
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [ -n "$wanted" ]; then
      [ "$word" = = ] || wanted=
    elif [[ $table == *$'\n'"$command|command|$word|"* ]]; then
      command+=" $word"
    else
      for kind in value path; do
        [[ $table == *$'\n'"$command|$kind|$word|"* || $table == *$'\n'"any|$kind|$word|"* ]] && wanted=$kind
      done
    fi
  done
  if [ -z "$wanted" ]; then
    while IFS='|' read -r owner kind word _; do
      [[ $owner == "$command" || $owner == any ]] || continue
      if [ "$kind" = paths ]; then
        wanted=path
      elif [[ $word == "$typed"* && ($kind == command || $typed == -*) ]]; then
        COMPREPLY+=("$word")
      fi
    done <<<"$table"
  fi
  [[ $wanted != path || ${#COMPREPLY[@]} -gt 0 ]] || compopt -o default
}
complete -F _annals annals
