# Writes a C header for HIP and hiprtc from the generated bindings, whose Javadoc quotes each
# declaration. No stable distribution has the headers of the release that the test driver poses as.
# "make check" compares the result with what gcc measured in those headers.

/\{@snippet lang=c/ {
    margin = $0
    sub(/\{.*/, "", margin)
    # The class of a struct quotes the whole first, and then each field again.
    quoting = FILENAME ~ /\/Hip(rtc|blas)?\.java$/ || margin == " * "
    text = ""
    depth = 0
    next
}

quoting {
    line = substr($0, length(margin) + 1)
    depth += gsub(/\{/, "{", line) - gsub(/\}/, "}", line)
    if (depth >= 0) {
        text = text (text == "" ? "" : "\n") line
        next
    }
    quoting = 0
    if (!seen[text]++) take(text)
}

function take(text,    word) {
    split(text, word, /[ .\n]+/)
    if (word[1] == "#define") macros = macros macro(text, word[2])
    else if (word[1] == "enum" && word[4] == "=") take_enumerator(word[2], word[3], word[5])
    else if (word[1] == "typedef") take_typedef(text)
    else if (text ~ /\}$/) take_body(text, word[1], word[2])
    else functions = functions text ";\n"
}

function macro(text, name,    value) {
    value = substr(text, length("#define " name " ") + 1)
    if (value ~ /^[0-9]+$/ && value + 0 > 2147483647) value = value "U"
    return "#define " name " " (value ~ /^[-(]/ ? "(" value ")" : value) "\n"
}

function take_enumerator(type, name, value) {
    if (!(type in enumerators)) enums[++enum_count] = type
    enumerators[type] = enumerators[type] "    " name " = " value ",\n"
}

# A struct inside a typedef has a class of its own, which gives its body.
function take_typedef(text,    word, count) {
    sub(/\{.*\} /, "", text)
    count = split(text, word, " ")
    if (count == 4 && word[2] ~ /^(struct|union)$/) tag_of[word[4]] = word[3]
    if (text ~ /\(/) callbacks = callbacks text ";\n"
    else typedefs = typedefs text ";\n"
}

function take_body(text, keyword, name) {
    if (name == "{") {
        name = FILENAME
        gsub(/.*\/|\.java$/, "", name)
        sub(/\{/, name " {", text)
    }
    tags[++tag_count] = name
    body[name] = text
    names = names "typedef " keyword " " name " " name ";\n"
}

function print_enum(type,    alias) {
    if (type == "<anonymous>") {
        printf "enum {\n%s};\n", enumerators[type]
        return
    }
    alias = type
    sub(/_(enum)?$/, "", alias)
    printf "typedef enum %s {\n%s} %s;\n", type, enumerators[type], alias
}

# After those that it holds.
function print_body(name,    word, count, i) {
    if (name in tag_of) name = tag_of[name]
    if (!(name in body) || printed[name]++) return
    count = split(body[name], word, /[^A-Za-z0-9_]+/)
    for (i = 1; i <= count; i++) print_body(word[i])
    print body[name] ";"
}

END {
    print "#pragma once"
    print "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>"
    printf "%s", macros
    for (i = 1; i <= enum_count; i++) print_enum(enums[i])
    # jextract makes no class for a name that stands for an incomplete struct.
    print "typedef struct _hipGraphicsResource hipGraphicsResource;"
    printf "%s%s%s", names, typedefs, callbacks
    for (i = 1; i <= tag_count; i++) print_body(tags[i])
    printf "%s", functions
}
