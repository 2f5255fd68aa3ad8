$schema: https://json-schema.org/draft/2020-12/schema
description: A study's settings. A description here is the remedy that a wrong value is given.
$defs:
  path: {type: [string, "null"], description: Give a path or a name.}
  flag: {type: boolean, description: Give true or false.}
  share: {type: number, minimum: 0, maximum: 1, description: Give a share from 0 to 1.}
  positive: {type: number, exclusiveMinimum: 0, description: Give a number above 0.}
  limit: {type: [number, "null"], exclusiveMinimum: 0, description: "Give a number above 0, or null."}
  seconds: {type: number, minimum: 0, maximum: 3600, description: Give seconds.}
  count: {type: integer, minimum: 0, maximum: 100000, description: "Give a whole number up to 100,000."}
  many: {type: integer, minimum: 1, maximum: 100000, description: "Give a whole number from 1 to 100,000."}
  names: {type: array, items: {type: string, minLength: 1}, description: Give a list of names.}
  grid: {type: array, maxItems: 20, items: {$ref: "#/$defs/positive"}, description: Give up to 20 numbers.}
  subjects:
    type: [array, string, "null"]
    items: {type: string}
    description: Give a list of subjects, or the path of a file that lists them.
  entity:
    type: [string, array]
    items: {type: string}
    description: Give a value, or a list of values.
  selector:
    type: [object, "null"]
    minProperties: 1
    additionalProperties: false
    description: "Select scans like this: {task: WM, run: RL}."
    properties: &entities
      session: {$ref: "#/$defs/entity"}
      task: {$ref: "#/$defs/entity"}
      acq: {$ref: "#/$defs/entity"}
      dir: {$ref: "#/$defs/entity"}
      run: {$ref: "#/$defs/entity"}
  scans:
    type: object
    minProperties: 1
    additionalProperties: false
    description: "Select scans like this: {task: WM, run: RL}."
    properties: *entities
  peak:
    type: [string, number]
    pattern: ^(events|representative)$
    description: Give events, representative, or a time in seconds.
  features:
    type: array
    minItems: 1
    uniqueItems: true
    description: List one or more feature sets, each once.
    items:
      enum: [hks, avg, eigenvector, hits, pagerank, betweenness, strength, edges, tangent, pearson, motion]
  atlas:
    type: object
    additionalProperties: false
    description: "Give an atlas like this: {regions: desikan84}."
    properties:
      labels: {$ref: "#/$defs/path"}
      regions: {$ref: "#/$defs/path"}
      drop: {$ref: "#/$defs/names"}
  denoise:
    type: object
    additionalProperties: false
    description: "Give denoising like this: {strategy: detrend}."
    properties:
      strategy: {enum: [none, detrend, motion, motion-wm-csf, simple, scrubbing, compcor, ica_aroma]}
      columns: {$ref: "#/$defs/names"}
      global_signal: {$ref: "#/$defs/flag"}
      high_pass_hz: {$ref: "#/$defs/limit"}
      low_pass_hz: {$ref: "#/$defs/limit"}
      drop_frames: {$ref: "#/$defs/count"}
      censor_fd_mm: {$ref: "#/$defs/limit"}
      task_regression: {$ref: "#/$defs/flag"}

type: object
additionalProperties: false
properties:
  input: {$ref: "#/$defs/path"}
  subjects: {$ref: "#/$defs/subjects"}
  exclude:
    type: array
    items:
      type: [string, object]
      required: [subject]
      additionalProperties: false
      description: "List subjects, or scans like this: {subject: '01', task: WM}."
      properties: {<<: *entities, subject: {$ref: "#/$defs/entity"}}
  seed: {type: integer, minimum: 0, description: Give a whole number.}
  source:
    type: object
    additionalProperties: false
    properties:
      variant: {$ref: "#/$defs/path"}
      bids: {$ref: "#/$defs/path"}
      space: {$ref: "#/$defs/path"}
      desc: {type: string}
      atlas: {$ref: "#/$defs/path"}
      tr: {$ref: "#/$defs/limit"}
      start_time: {type: [number, "null"], description: Give seconds.}
  denoise: {$ref: "#/$defs/denoise"}
  quality:
    type: object
    additionalProperties: false
    properties:
      max_mean_fd_mm: {$ref: "#/$defs/limit"}
      max_censored: {$ref: "#/$defs/share"}
      min_coverage: {$ref: "#/$defs/share"}
      min_degrees_of_freedom: {type: integer, minimum: 3, description: Give 3 or more.}
      min_window_kept: {$ref: "#/$defs/share"}
  network:
    type: object
    additionalProperties: false
    properties:
      bandwidth_seconds: {type: [number, string], minimum: 1, pattern: ^cv$, description: "Give 1 s or more, or cv."}
      lambda1: {type: [number, string], exclusiveMinimum: 0, pattern: ^aic$, description: "Give a number above 0, or aic."}
      lambda2: {type: [number, string], minimum: 0, pattern: ^aic$, description: "Give 0 or more, or aic."}
      penalty: {enum: [l2, l1]}
      scale: {enum: [window, run, none]}
      weights: {enum: [partial, precision]}
      self_loops: {$ref: "#/$defs/flag"}
      normalise: {enum: [sum, max, none]}
  classification:
    type: object
    additionalProperties: false
    properties:
      classes:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [name, select]
          description: "Give a class like this: {name: wm, select: {task: WM}, events: [2bk_body]}."
          properties:
            name: {type: string, minLength: 1}
            select: {$ref: "#/$defs/scans"}
            events: {$ref: "#/$defs/names"}
            peak: {$ref: "#/$defs/peak"}
            bandwidth_seconds: {type: number, minimum: 1, description: Give 1 s or more.}
      subjects: {$ref: "#/$defs/subjects"}
      denoise: {$ref: "#/$defs/denoise"}
      atlas: {$ref: "#/$defs/atlas"}
      peak: {$ref: "#/$defs/peak"}
      representative: {$ref: "#/$defs/path"}
      windows: {enum: [peak, blocks]}
      features: {$ref: "#/$defs/features"}
      times: {type: [integer, string], minimum: 2, maximum: 300, pattern: ^all$, description: "Give 2 to 300, or all."}
      trees: {$ref: "#/$defs/many"}
      folds: {type: integer, minimum: 2, description: Give 2 or more.}
      grouped: {$ref: "#/$defs/flag"}
      families: {$ref: "#/$defs/path"}
      control:
        type: object
        additionalProperties: false
        properties:
          surrogates:
            type: integer
            minimum: 0
            maximum: 100
            not: {enum: [1, 2]}
            description: Give 3 to 100 draws, since fewer are too noisy, or 0 for no control.
          trees: {$ref: "#/$defs/many"}
      bootstraps: {$ref: "#/$defs/many"}
      permutations: {$ref: "#/$defs/count"}
      sweep:
        type: object
        additionalProperties: false
        properties:
          bandwidth_seconds: {$ref: "#/$defs/grid"}
          lambda1: {$ref: "#/$defs/grid"}
          lambda2: {type: array, maxItems: 20, items: {type: number, minimum: 0}}
          features: {$ref: "#/$defs/features"}
  fingerprint:
    type: object
    additionalProperties: false
    properties:
      test: {$ref: "#/$defs/selector"}
      retest: {$ref: "#/$defs/selector"}
      subjects: {$ref: "#/$defs/subjects"}
      denoise: {$ref: "#/$defs/denoise"}
      atlas: {$ref: "#/$defs/atlas"}
      connectomes: {type: array, uniqueItems: true, items: {enum: [pearson, partial, tangent, hks]}}
      frames: {type: [integer, string], minimum: 3, pattern: ^(all|shortest)$, description: "Give all, shortest or a number."}
      permutations: {$ref: "#/$defs/many"}
      tasks:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [name, test]
          description: "Give a task like this: {name: wm, test: {task: WM, run: LR}}."
          properties:
            name: {type: string, minLength: 1}
            test: {$ref: "#/$defs/scans"}
            retest: {$ref: "#/$defs/scans"}
      lengths: {type: array, uniqueItems: true, items: {type: integer, minimum: 3}}
  projection:
    type: object
    additionalProperties: false
    properties:
      draws: {type: integer, minimum: 0, maximum: 100000, not: {const: 1}, description: "Give 2 to 100,000 draws, or 0 for none."}
      probabilities:
        type: array
        minItems: 1
        maxItems: 100
        uniqueItems: true
        items: {type: number, exclusiveMinimum: 0, maximum: 1, description: Give a share above 0 and up to 1.}
      synthetic: {$ref: "#/$defs/flag"}
      wanted_sd: {type: array, minItems: 1, items: {$ref: "#/$defs/positive"}}
      identification_draws: {$ref: "#/$defs/count"}
      identification_subjects: {type: integer, minimum: 2, description: Give 2 or more.}
  dynamics:
    type: object
    additionalProperties: false
    properties:
      enabled: {$ref: "#/$defs/flag"}
      step: {$ref: "#/$defs/many"}
      before_seconds: {$ref: "#/$defs/seconds"}
      after_seconds: {$ref: "#/$defs/seconds"}
      lag_seconds: {type: number, minimum: 0.1, description: Give 0.1 s or more.}
      features: {$ref: "#/$defs/features"}
  vertices:
    type: object
    additionalProperties: false
    properties:
      enabled: {$ref: "#/$defs/flag"}
      standard_error: {$ref: "#/$defs/positive"}
      edges: {type: [integer, "null"], minimum: 100, maximum: 20000000, description: "Give 100 to 20,000,000."}
      mask: {$ref: "#/$defs/path"}
      structures: {enum: [cortex, all]}
  example:
    type: object
    additionalProperties: false
    properties:
      subjects: {type: integer, minimum: 2, maximum: 5000, description: "Give 2 to 5,000."}
      effect: {type: number, minimum: 0, description: Give 0 or more.}
