# Completion for bash. The program gives the answers.
_wetout() {
  local words answer kind ending line=${COMP_LINE:0:COMP_POINT}
  # COMP_WORDS would be split at each "=" too. Without -r, an escaped space stays in its word.
  read -a words <<<"$line"
  [[ $line == *[^\\]' ' ]] && words+=('')
  mapfile -t answer < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)
  read -r kind ending <<<"${answer[0]-}"
  case $kind in
    words)
      COMPREPLY=("${answer[@]:1}")
      COMPREPLY=("${COMPREPLY[@]%%$'\t'*}")
      COMPREPLY=("${COMPREPLY[@]#*=}") # bash replaces only what follows it
      ;;
    files)
      compopt -o filenames -o plusdirs
      mapfile -t COMPREPLY < <(compgen -f -X "!*$ending" -- "$2")
      ;;
    folders) compopt -o dirnames ;;
  esac
}
complete -F _wetout wetout
