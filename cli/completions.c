// Shell completions, made from the tables of commands and flags.
#include "cli/run.h"
#include "mapping/mapping.h"
#include "onnx/config/builtin_targets.h"

static const char *spaced(Arena *arena, Names names) {
    Buffer out = {.arena = arena};
    EACH (name, names)
        append(&out, "%s%s", out.length ? " " : "", *name);
    return buffer_text(&out);
}

static Names rule_names(Arena *arena) {
    Names names = {0};
    for (RuleId rule = 0; rule < RULE_COUNT; rule++)
        PUSH(arena, names, rules[rule].name);
    return names;
}

static Names trait_names(Arena *arena) {
    Names names = {0};
    for (TraitIndex trait = 0; trait < TRAIT_COUNT; trait++)
        PUSH(arena, names, trait_name(trait));
    return names;
}

static const char *choices_of(Arena *arena, const Command *command, const Flag *flag) {
    switch (flag->words) {
    case TARGET_NAMES:
        return spaced(arena, builtin_target_names(arena));
    case RULE_NAMES:
        return spaced(arena, rule_names(arena));
    case TRAIT_NAMES:
        return spaced(arena, trait_names(arena));
    case FORMAT_NAMES:
        return command->formats;
    case COLOR_NAMES:
        return COLOR_CHOICES;
    case PRECISION_NAMES:
        return PRECISIONS;
    case PATTERN_NAMES: {
        Registry registry = builtin_registry();
        return spaced(arena, pattern_names(arena, &registry));
    }
    case NO_WORDS:
        break;
    }
    return "";
}

// NULL if the operands are files.
static const char *operand_choices(Arena *arena, const Command *command) {
    return command->bit == EXPLAIN       ? spaced(arena, rule_names(arena))
           : command->bit == COMPLETIONS ? SHELLS
           : command->bit == OPS         ? ""
                                         : NULL;
}

static void print_bash(Arena *arena) {
    puts("_onnxvet() {\n    local word=${COMP_WORDS[COMP_CWORD]} words=\n    case "
         "${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:$word in");
    Names names = {0};
    EACH (command, commands)
        PUSH(arena, names, command->name);
    printf("    *:\"${COMP_WORDS[0]}\":*) words='%s --help --version' ;;\n", spaced(arena, names));
    EACH (command, commands) {
        names = (Names){0};
        EACH (flag, flags) {
            if (!(flag->commands & command->bit))
                continue;
            PUSH(arena, names, text(arena, "--%s", flag->name));
            if (flag->argument)
                printf("    %s:--%s:*) words='%s' ;;\n", command->name, flag->name, choices_of(arena, command, flag));
        }
        printf("    %s:*:-*) words='%s' ;;\n", command->name, spaced(arena, names));
        if (operand_choices(arena, command))
            printf("    %s:*) words='%s' ;;\n", command->name, operand_choices(arena, command));
    }
    puts("    esac\n    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\ncomplete -o default -F _onnxvet onnxvet");
}

// Descriptions stand in double quotes, and hold nothing that is special there.
static void print_zsh(Arena *arena) {
    puts("#compdef onnxvet\nif (( CURRENT == 2 )); then\n    local -a names=(");
    EACH (command, commands)
        printf("        \"%s:%s\"\n", command->name, command->summary);
    puts("    )\n    _describe command names\n    return\nfi\nshift words\n(( CURRENT-- ))\ncase $words[1] in");
    EACH (command, commands) {
        printf("%s) _arguments \\\n", command->name);
        EACH (flag, flags) {
            const char *choices = choices_of(arena, command, flag);
            const char *action = !flag->takes_path ? text(arena, "(%s)", choices)
                                 : *choices        ? text(arena, "{compadd %s; _files}", choices)
                                                   : "_files";
            if (flag->commands & command->bit)
                printf("    \"%s--%s[%s]%s%s\" \\\n", flag->kind == MANY_VALUES ? "*" : "", flag->name, flag->help,
                       flag->argument ? ":value:" : "", flag->argument ? action : "");
        }
        const char *operands = operand_choices(arena, command);
        printf("    \"*:operand:%s\" ;;\n", operands ? text(arena, "(%s)", operands) : "_files");
    }
    puts("esac");
}

static void print_fish(Arena *arena) {
    EACH (command, commands) {
        const char *within = text(arena, "complete -c onnxvet -n '__fish_seen_subcommand_from %s'", command->name);
        printf("complete -c onnxvet -n __fish_use_subcommand -f -a %s -d \"%s\"\n", command->name, command->summary);
        if (operand_choices(arena, command))
            printf("%s -f -a '%s'\n", within, operand_choices(arena, command));
        EACH (flag, flags)
            if (flag->commands & command->bit)
                printf("%s -l %s%s -d \"%s\"\n", within, flag->name,
                       flag->argument ? text(arena, " %s -a '%s'", flag->takes_path ? "-r" : "-x",
                                             choices_of(arena, command, flag))
                                      : "",
                       flag->help);
    }
}

void run_completions(Run *run) {
    static void (*const printers[])(Arena *) = {print_bash, print_zsh, print_fish};
    printers[choose(&run->arena, "no completions for", run->options.operands.items[0], words_of(&run->arena, SHELLS))](
        &run->arena);
}
