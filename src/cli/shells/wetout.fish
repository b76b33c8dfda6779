# Completion for fish. The program gives the answers.
function __wetout_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    set -l answer ($program --complete $words[2..] "$typed" 2>/dev/null)
    switch "$answer[1]"
        case words
            string join \n -- $answer[2..]
        case files
            __fish_complete_path "$typed"
        case 'files *'
            __fish_complete_suffix (string replace 'files ' '' -- $answer[1])
        case folders
            __fish_complete_directories "$typed"
    end
end
complete -c wetout -f -a '(__wetout_complete)'
