#include "compiler/passes/embed/embed.h"
#include "compiler/passes/embed/model2vec.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include <dirent.h>
#include <stdlib.h>

#define MODEL_FOLDER_DEPTH 2

static int is_visible(const struct dirent *item) {
    return item->d_name[0] != '.';
}

/* Which of its files make up a model depends on which are there, so all of them count. */
static void watch_model(Run *run, const char *path, unsigned depth) {
    struct dirent **items = NULL;
    int count = scandir(path, &items, is_visible, alphasort);
    if (depth || count < 0)
        run_watch(run, path);
    for (int i = 0; i < count; i++) {
        if (depth)
            watch_model(run, path_join(run->arena, slice_of(path), slice_of(items[i]->d_name)), depth - 1);
        free(items[i]);
    }
    free(items);
}

void load_model(Run *run, Artifact *artifact) {
    const char *folder = run->options.embed_model;
    LoadedModel loaded = folder ? model2vec_load(run->arena, folder) : (LoadedModel){.bytes = SLICE("")};
    if (loaded.error)
        run_fail(run, loaded.status, "%s", loaded.error);
    else if (folder && (folder = real_path(run->arena, folder)))
        watch_model(run, folder, MODEL_FOLDER_DEPTH);
    artifact->sections[SECTION_MODEL] = loaded.bytes;
}
