# Completion for fish. The program gives the answers.
function __wetout_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct | string unescape)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    set -l answer ($program --complete $words[2..] "$typed" 2>/dev/null)
    switch "$answer[1]"
        case words
            string join \n -- $answer[2..]
        case 'files*'
            set -l ending (string replace -r '^files ?' '' -- $answer[1] | string escape --style=regex)
            __fish_complete_path "$typed" | string match -er -- "(?:$ending|/)(?:\t|\$)"
        case folders
            __fish_complete_directories "$typed"
    end
end
complete -c wetout -f -a '(__wetout_complete)'
