#include "compiler/passes/embed/background.h"

/* They have nothing in common, so their mean is the model's own leaning. */
static const char *const UNRELATED_TEXTS[] = {
    "The river froze early that winter.",
    "How do bees find their way home?",
    "Simmer the lentils until soft.",
    "She scored twice in the second half.",
    "Interest rates rose again in March.",
    "Replace the worn brake pads.",
    "A sonnet has fourteen lines.",
    "What causes a sore throat?",
    "The treaty ended a long war.",
    "Rename the column and save the table.",
    "Jupiter has dozens of moons.",
    "I need a bigger suitcase.",
    "The jury could not agree.",
    "Tune the guitar before the show.",
    "Prime numbers never run out.",
    "Prune roses in late autumn.",
    "Our flight leaves from gate nine.",
    "The toddler refused to nap.",
    "Copper conducts heat well.",
    "Which film won the award?",
    "Sand the door, then paint it.",
    "Voters queued for hours.",
    "The printer is out of ink.",
    "Wool shrinks in hot water.",
    "Monks built the abbey by hand.",
    "Can you teach me Portuguese?",
    "The compiler rejects this loop.",
    "Whales migrate along the coast.",
    "Sign the lease by Friday.",
    "He collects old chess sets.",
    "Stretch after every run.",
    "Lava cools into basalt.",
};

/* Whether a text that has a known token came out with no vector. */
static bool has_overflowed(const Encoder *encoder, Slice text, float *vector) {
    uint32_t first = encoder->words.header.unknown;
    wordpiece_split(&encoder->words, text, &first, 1);
    return first != encoder->words.header.unknown &&
           !vector_normalise(vector, encoder->header.width);
}

bool write_backgrounds(Arena *scratch, const Encoder *encoder) {
    size_t width = encoder->header.width, count = COUNT_OF(UNRELATED_TEXTS);
    Slice texts[COUNT_OF(UNRELATED_TEXTS)];
    for (size_t i = 0; i < count; i++)
        texts[i] = slice_of(UNRELATED_TEXTS[i]);
    float *vectors = NEW_ARRAY(scratch, float, count *width);
    void *space = arena_allocate(scratch, 1, encoder_scratch_size(encoder));
    const EncoderOpening *openings = encoder->header.openings;
    for (EncoderRole role = 0; role < ENCODER_ROLES; role++) {
        if (role == 0 || memcmp(&openings[role], &openings[role - 1], sizeof *openings) != 0)
            encoder_run(encoder, space, role, texts, count, vectors);
        float *background = (float *)encoder->backgrounds + role * width;
        for (size_t i = 0; i < count * width; i++)
            background[i % width] += vectors[i] / (float)count;
    }
    for (size_t i = 0; i < count; i++)
        if (has_overflowed(encoder, texts[i], vectors + i * width))
            return false;
    return true;
}
