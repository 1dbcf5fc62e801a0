#compdef settle kubectl-settle
# Completion for settle in zsh. It asks settle itself, so it fits every version.

_settle() {
    local -a lines candidates
    local line
    lines=("${(@f)$(${~words[1]} __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" </dev/null 2>/dev/null)}")
    [[ $PREFIX == -*=* ]] && compset -P 1 '*='

    if [[ $lines[-1] == :0 ]]; then
        _files
        return
    fi
    for line in "${(@)lines[1,-2]}"; do
        candidates+=("${${line//:/\\:}/$'\t'/:}")
    done
    _describe settle candidates
}

# On fpath this file is the function; sourced, it registers it.
if [[ $funcstack[1] == _settle ]]; then
    _settle "$@"
else
    compdef _settle settle kubectl-settle
fi
