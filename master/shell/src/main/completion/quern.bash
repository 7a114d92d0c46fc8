# Completes quern's commands, options and store paths, and otherwise local files. Source it from ~/.bashrc.
# shellcheck shell=bash

_quern() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    printf -v word %q "$word"
    COMPREPLY+=("$word")
  done < <("${1/#\~\//$HOME/}" --complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "${2//\\/}" 2>/dev/null)
  if [[ ${COMPREPLY[0]:-} == */ ]]; then
    compopt -o nospace 2>/dev/null
  fi
}

complete -o default -F _quern quern
