/* Edges from a skill that gives an output to the skills that take it as an input. */
#include "compiler/passes/resolve/resolve.h"
#include "formats/text/directives.h"

#define MAX_SUPPLIERS 4    /* of one input: the nearest */
#define COMMON_OUTPUT 32   /* one that more skills give, such as "text", says nothing */
#define SUPPLY_WEIGHT 0.8F /* shared among an input's suppliers */

typedef ARRAY(Slice) Ports;
typedef ARRAY(Skill *) Suppliers;

typedef struct {
    Run *run;
    Map by_output; /* to indexes in `suppliers` */
    ARRAY(Suppliers) suppliers;
} Matcher;

/* Issue_Number, issue-number and issueNumber are one name. */
static void add_port(Arena *arena, Ports *ports, Slice name) {
    Buffer key = arena_buffer(arena);
    for (size_t i = 0; i < name.size; i++)
        if (!is_one_of(name.data[i], "-_ "))
            buffer_add_byte(&key, ascii_lower(name.data[i]));
    if (key.size)
        PUSH(arena, *ports, buffer_slice(&key));
}

/* A map in a list has a `name`, or is itself `name: description`. */
static Slice item_name(const YamlNode *item) {
    if (item->type != YAML_MAP || !item->first)
        return yaml_text(item);
    const YamlNode *name = yaml_child(item, "name");
    return name ? yaml_text(name) : item->first->key->text;
}

/* With commas a name may have several words; without, each word is one. */
static void add_ports(Arena *arena, Ports *ports, const YamlNode *value) {
    Slice rest = yaml_text(value);
    bool has_commas = slice_find_byte(rest, ',') < rest.size;
    while (rest.size)
        add_port(arena, ports,
                 slice_trim(has_commas ? slice_take(&rest, ',') : take_listed(&rest)));
    for (const YamlNode *item = value ? value->first : NULL; item; item = item->next)
        add_port(arena, ports, value->type == YAML_MAP ? item->key->text : item_name(item));
}

static Ports ports_of(Arena *arena, const Skill *skill, const char *key) {
    Ports ports = {0};
    add_ports(arena, &ports, yaml_child(skill->frontmatter, key));
    add_ports(arena, &ports, yaml_child(yaml_child(skill->frontmatter, "metadata"), key));
    return ports;
}

static void add_supplier(Matcher *m, Slice output, Skill *skill) {
    Arena *arena = m->run->arena;
    uint32_t *index = map_at(arena, &m->by_output, output);
    if (*index == NONE) {
        *index = m->suppliers.count;
        PUSH(arena, m->suppliers, (Suppliers){0});
    }
    Suppliers *suppliers = &m->suppliers.items[*index];
    if (!suppliers->count || LAST(*suppliers) != skill)
        PUSH(arena, *suppliers, skill);
}

/* Suppliers are in the order of their paths, so the nearest stand around the consumer's place. */
static void supply(Run *run, Library *library, const Suppliers *suppliers, Skill *consumer) {
    uint32_t first = 0;
    while (first + MAX_SUPPLIERS < suppliers->count &&
           suppliers->items[first + MAX_SUPPLIERS / 2]->index < consumer->index)
        first++;
    for (uint32_t i = first; i < MIN(first + MAX_SUPPLIERS, suppliers->count); i++)
        if (suppliers->items[i] != consumer)
            PUSH(run->arena, library->edges,
                 (Edge){.from = suppliers->items[i],
                        .to = consumer,
                        .verb = VERB_SUPPLIES_TO,
                        .origin = ORIGIN_INFERRED,
                        .weight = SUPPLY_WEIGHT / (float)suppliers->count,
                        .place = {.file = skill_entry_file(suppliers->items[i])}});
}

void resolve_ports(Run *run, Library *library) {
    Matcher m = {.run = run};
    FOR_EACH (Skill *, skill, library->skills) {
        Ports outputs = ports_of(run->arena, *skill, "outputs");
        FOR_EACH (const Slice, output, outputs)
            add_supplier(&m, *output, *skill);
    }
    FOR_EACH (Skill *, skill, library->skills) {
        Ports inputs = ports_of(run->arena, *skill, "inputs");
        FOR_EACH (const Slice, input, inputs) {
            uint32_t index = map_get(&m.by_output, *input);
            if (index < m.suppliers.count && m.suppliers.items[index].count <= COMMON_OUTPUT)
                supply(run, library, &m.suppliers.items[index], *skill);
        }
    }
}
