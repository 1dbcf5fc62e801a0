# Completion for settle in fish. It asks settle itself, so it fits every version.

function __settle_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l begun (commandline --current-token --cut-at-cursor)
    set -l flag (string match --regex -- '^-[^=]*=' "$begun")
    set -l lines ($words[1] __complete $words[2..] "$begun" </dev/null 2>/dev/null)

    if test "$lines[-1]" = :0
        set lines (__fish_complete_path (string replace --regex -- '^-[^=]*=' '' "$begun") '')
    else
        set --erase lines[-1]
    end
    for line in $lines
        printf '%s%s\n' "$flag" $line
    end
end

complete --command settle --no-files --arguments '(__settle_complete)'
complete --command kubectl-settle --no-files --arguments '(__settle_complete)'
