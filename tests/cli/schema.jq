# Prints where the input breaks $schema[0]. It knows the keywords that our schemas use, and refuses any other.
def has_type($name): type == $name or ($name == "integer" and type == "number" and . == floor);

def flaws($rule; $path):
  . as $value
  | ($rule | to_entries[]) as {$key, value: $wanted}
  | if $key == "$ref" then flaws($schema[0] | getpath($wanted | split("/")[1:]); $path)
    elif $key == "type" then select([$wanted] | flatten | any(. as $name | $value | has_type($name)) | not) | "\($path) is no \($wanted)"
    elif $key == "const" then select(. != $wanted) | "\($path) is not \($wanted)"
    elif $key == "enum" then select($wanted | index([$value]) | not) | "\($path) is none of \($wanted)"
    elif $key == "minimum" then numbers | select(. < $wanted) | "\($path) is below \($wanted)"
    elif $key == "pattern" then strings | select(test($wanted) | not) | "\($path) does not match \($wanted)"
    elif $key == "required" then objects | ($wanted - keys)[] | "\($path) lacks \(.)"
    elif $key == "items" then arrays | .[] | flaws($wanted; $path + "[]")
    elif $key == "properties" then objects | to_entries[] | select($wanted[.key]) | .key as $name | .value | flaws($wanted[$name]; "\($path).\($name)")
    elif $key == "additionalProperties" then
      objects | (keys - ($rule.properties // {} | keys))[] as $name
      | if $wanted then .[$name] | flaws($wanted; "\($path).\($name)") else "\($path) has the unknown key \($name)" end
    elif $key == "anyOf" then select($wanted | all(. as $choice | [$value | flaws($choice; $path)] != [])) | "\($path) fits no choice"
    elif ["$schema", "$defs", "title", "description", "default"] | index([$key]) then empty
    else "the keyword \($key) is not known"
    end;

limit(5; flaws($schema[0]; ""))
