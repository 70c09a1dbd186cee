#include "arguments.h"
#include "write/text.h"

#include <string.h>

static const char purpose[] =
    "measure what a driven dynamical system remembers, forecasts and computes";

static const char *spelling(const option *one) {
    return format("%s--%s%s%s", one->letter ? format("-%c, ", one->letter) : "", one->name,
                  one->value ? " " : "", one->value ? value_text(one) : "");
}

/* Each of the lines, as the arguments of a job. */
static const char *commands(const job *of, const char *lead, const char *lines) {
    size_t count;
    const char **items = split_list(lines, '\n', &count), *text = "";
    for (size_t i = 0; i < count; i++)
        text = format("%s%srescap %s %s\n", text, lead, of->name, items[i]);
    return text;
}

static void write_overview(FILE *file) {
    fprintf(file, "rescap: %s\n\nUsage: rescap JOB [OPTIONS]\n\n", purpose);
    for (const job *one = jobs; one->name; one++)
        fprintf(file, "  %-10s %s\n", one->name, one->summary);
    fputs("\nExamples\n"
          "  rescap memory --system esn\n"
          "  rescap ipc run.csv -i u -s 'x*' --plot ipc.svg\n"
          "  rescap linear --matrix A.npy --weights C.npy --json\n"
          "\n'rescap JOB --help' lists the options of a job.\n",
          file);
}

void write_help(FILE *file, const job *about) {
    if (!about) {
        write_overview(file);
        return;
    }
    fprintf(file, "%s.\n\nUsage\n%s\nExamples\n%s", about->summary,
            commands(about, "  ", about->usage), commands(about, "  ", about->examples));
    const char *heading = NULL;
    for (const option *one = options; one->help; one++) {
        if (!one->name)
            heading = one->help;
        if (!(one->jobs & about->bit))
            continue;
        if (heading)
            fprintf(file, "\n%s\n", heading);
        heading = NULL;
        const char *lead = spelling(one);
        if (strlen(lead) > 24)
            fprintf(file, "  %s\n", lead);
        put_wrapped(file, format("  %-24s  ", strlen(lead) > 24 ? "" : lead), one->help);
    }
}

static void put_roff(FILE *file, const char *request, const char *text) {
    fprintf(file, "%s\\&", request);
    for (; *text; text++) {
        if (*text == '-' || *text == '\'' || *text == '|')
            fputs(*text == '-' ? "\\-" : *text == '|' ? "|\\:" : "\\(aq", file);
        else if (*text != '\n' || text[1])
            fputc(*text, file);
    }
    fputc('\n', file);
}

void write_man_page(FILE *file) {
    fprintf(file,
            ".TH RESCAP 1 \"\" \"rescap %s\"\n.nh\n.ad l\n.SH NAME\nrescap \\- %s\n.SH SYNOPSIS\n",
            rc_library_version(), purpose);
    for (const job *one = jobs; one->name; one++)
        put_roff(file, ".nf\n", commands(one, "", one->usage));
    fputs(".fi\n.SH DESCRIPTION\nRows are time, and row t of the states has seen row t of the "
          "input.\n"
          "Memory starts at lag 0 and forecasting at lag 1.\n"
          "An option that would have no effect is refused.\n"
          "Output files appear whole or not at all, and never replace an input.\n",
          file);
    for (const job *one = jobs; one->name; one++)
        fprintf(file, ".TP\n.B %s\n%s.\n", one->name, one->summary);
    fputs(".SH OPTIONS\n", file);
    for (const option *one = options; one->help; one++) {
        const char *users = "";
        for (const job *user = jobs; user->name; user++)
            if (one->jobs & user->bit)
                users = format("%s%s%s", users, *users ? ", " : "", user->name);
        if (one->name)
            put_roff(file, ".TP\n.B ", spelling(one));
        put_roff(file, one->name ? "" : ".SS ",
                 one->name && one->jobs != ANY_JOB ? format("%s (%s)", one->help, users)
                                                   : one->help);
    }
    fputs(".SH EXIT STATUS\n0 on success, 1 for bad data and 2 for bad usage, with the cause on "
          "standard error.\n"
          ".SH ENVIRONMENT\n.TP\n.B OMP_NUM_THREADS\nThe most threads to use by default.\n"
          ".TP\n.B RESCAP_ISA\nLowers the instruction set to avx2 or portable.\n"
          ".TP\n.B NO_COLOR\nTurns off colour on a terminal.\n.SH EXAMPLES\n",
          file);
    for (const job *one = jobs; one->name; one++)
        put_roff(file, ".nf\n", commands(one, "", one->examples));
}
