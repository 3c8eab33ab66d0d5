/* A preconditioner in plain C: the inverse of the diagonal, scaled. */
#include <stdlib.h>

#include <weald/abi/api.h>

static const weald_api* engine;

static const char* describe(void) {
  return "{\"summary\": \"Divides by the diagonal.\", \"options\": {\"damping\": {"
         "\"description\": \"Scales each correction.\", \"type\": \"number\", \"default\": 1}}}";
}

static void invert(weald_vector* vector, double damping) {
  weald_layout layout = {0};
  layout.size = sizeof layout;
  engine->vector->layout(vector, &layout);
  void* entries = engine->vector->open_view(vector, 1);
  for (size_t c = 0; c < (size_t)layout.components; ++c) {
    for (size_t i = c * layout.stride; i < c * layout.stride + layout.nodes; ++i) {
      if (layout.precision == WEALD_DOUBLE) {
        ((double*)entries)[i] = damping / ((double*)entries)[i];
      } else {
        ((float*)entries)[i] = (float)damping / ((float*)entries)[i];
      }
    }
  }
  engine->vector->close_view(vector, 1);
}

static weald_status create(weald_run* run, const weald_options* options, weald_operator* served,
                           void** self) {
  (void)run;
  const weald_options* option = engine->options->find(options, "damping");
  double damping = 0;
  weald_status status = engine->options->number(option, &damping);
  if (status != WEALD_OK) return status;
  if (damping <= 0) return engine->options->fail(option, "this must be positive.");

  const weald_diagonal_api* table =
      engine->linear_operator->extension(served, WEALD_OPERATOR_DIAGONAL);
  if (table == NULL) return engine->host->set_error("plain-c", WEALD_DEFECT, "no diagonal");
  weald_vector* factors = NULL;
  status = engine->linear_operator->create_vector(served, &factors);
  if (status != WEALD_OK) return status;
  status = table->diagonal(served, factors);
  if (status != WEALD_OK) {
    engine->vector->destroy(factors);
    return status;
  }
  invert(factors, damping);
  *self = factors;
  return WEALD_OK;
}

static weald_status rebuild(void* self) {
  (void)self;
  return WEALD_OK;
}

static void destroy(void* self) { engine->vector->destroy(self); }

static weald_status apply(void* self, const weald_vector* residual, weald_vector* correction) {
  return engine->vector->multiply(correction, self, residual);
}

const weald_plugin* weald_plugin_entry(const weald_api* api) {
  static const weald_preconditioner_calls calls = {.size = sizeof calls, .apply = apply};
  static const weald_plugin plugin = {.size = sizeof plugin,
                                      .abi_version = WEALD_ABI_VERSION,
                                      .abi_revision = WEALD_ABI_REVISION,
                                      .kind = "preconditioner",
                                      .name = "plain-c",
                                      .describe = describe,
                                      .create = create,
                                      .rebuild = rebuild,
                                      .destroy = destroy,
                                      .calls = &calls};
  engine = api;
  return &plugin;
}
