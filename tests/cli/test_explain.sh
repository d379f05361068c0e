run 0 explain shape/broadcast
says "Lined up from the last axis"
run 0 explain shape/
says "shape/rank"
never_says "graph/cycle"
run 2 explain cycle
says "did you mean graph/cycle?"

# The examples for plain `check` are run by tests/unit/test_rules.c.
run_json 0 explain
mv out rules.json
for rule in $(jq -r '.rules[] | select(.command and .command != "check") | .name' rules.json); do
    field() {
        jq -r --arg rule "$rule" ".rules[] | select(.name == \$rule) | .$1" rules.json
    }
    field bad >bad.onnxtxt
    field good >good.onnxtxt
    # shellcheck disable=SC2046
    onnxvet $(field command) bad.onnxtxt >out 2>err || true
    says "[$rule]"
    # shellcheck disable=SC2046
    run 0 $(field command) good.onnxtxt
    never_says "[$rule]"
done
