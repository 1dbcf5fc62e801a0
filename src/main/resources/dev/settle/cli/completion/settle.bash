# Completion for settle in bash 3.2 or later. It asks settle itself, so it fits every version.

_settle() {
    local line=${COMP_LINE:0:COMP_POINT} words
    # COMP_WORDS will not do: it is split at = and :, which flags and context names hold.
    IFS=$' \t' read -r -a words <<<"$line"
    [[ $line == *[[:space:]] ]] && words+=('')

    local begun=${words[${#words[@]} - 1]} flag='' candidate quoted
    [[ $begun == -*=* ]] && flag=${begun%%=*}=
    # bash replaces only $2, the end of the word.
    local kept=$((${#begun} - ${#2}))

    COMPREPLY=()
    while IFS=$'\t' read -r candidate _; do
        case $candidate in
        :0) ;;
        :4) compopt +o default 2>/dev/null ;;
        *)
            candidate=$flag$candidate
            printf -v quoted %q "${candidate:kept}"
            COMPREPLY+=("$quoted")
            ;;
        esac
    done < <("${words[0]/#\~/$HOME}" __complete "${words[@]:1}" </dev/null 2>/dev/null)
    return 0
}

complete -o default -F _settle settle kubectl-settle
