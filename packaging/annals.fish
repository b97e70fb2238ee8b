# Completes annals in fish.
function __annals_offers
    set -l table (string split \n -- '@WORDS@')
    set -l heads (string replace -r '^([^|]*\|[^|]*\|[^|]*).*' '$1' -- $table)
    set -l typed (commandline -ct)
    set -l command annals
    set -l wanted
    for word in (commandline -opc)[2..]
        if test -n "$wanted"
            set wanted
        else if contains -- "$command|command|$word" $heads
            set command "$command $word"
        else
            for kind in value path
                if contains -- "$command|$kind|$word" $heads; or contains -- "any|$kind|$word" $heads
                    set wanted $kind
                end
            end
        end
    end
    if test -z "$wanted"
        for line in (string match -- "$command|*" $table) (string match -- 'any|*' $table)
            set -l fields (string split -m 3 '|' -- $line)
            if test $fields[2] = paths
                set wanted path
            else if test $fields[2] = command; or string match -q -- '-*' "$typed"
                printf '%s\t%s\n' $fields[3] $fields[4]
            end
        end
    end
    test "$wanted" != path; or __fish_complete_path "$typed"
end
complete -c annals -f -a '(__annals_offers)'
