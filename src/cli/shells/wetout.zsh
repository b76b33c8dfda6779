#compdef wetout
# Completion for zsh. The program gives the answers.
local -a answer=("${(@f)$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
local kind=$answer[1]
shift answer
[[ $kind == words ]] || compset -P '--*='
case $kind in
  words)
    answer=("${(@)answer/$'\t'/:}")
    _describe wetout answer
    ;;
  files) _files ;;
  files*) _files -g "*${kind#files }" ;;
  folders) _files -/ ;;
esac
