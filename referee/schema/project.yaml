# The definitions of a project file, which also uses those of a bundle.

Project:
  description: "A site, its rules, and how its findings are routed. In a file on disk, ${NAME} is filled in from the environment."
  type: object
  properties:
    name: {type: string}
    base_url: {type: string, description: "Where the site is. It is required unless --base-url gives it.", examples: ["https://staging.shop.example"]}
    origins: {$ref: Texts, description: "Further first-party origins."}
    third_party: {$ref: Texts, description: "Hosts, or host:port, with their subdomains. They add to the built-in list."}
    ignore_requests: {$ref: Texts, description: "Patterns of the URLs that settling does not wait for."}
    environments:
      description: "Further places where the site runs, by name."
      type: object
      additionalProperties: {$ref: Environment}
    baseline: {type: string, description: "The environment that findings at base_url are compared with."}
    baseline_writes: {type: boolean, description: "Lets their replays write to that baseline."}
    baseline_reads: {$ref: Texts, description: "Patterns of the POSTs that only read, which every baseline is sent."}
    tls: {$ref: TLS}
    proxy:
      description: "The HTTP proxy through which replays reach the network."
      type: object
      required: [url]
      properties:
        url: {type: string, examples: ["http://user:${PROXY_PASSWORD}@proxy.shop.example:3128"]}
        bypass: {$ref: Texts, description: "Hosts, or host:port, with their subdomains, that are reached directly."}
    headers: {$ref: Headers, description: "Sent with every first-party request."}
    basic_auth: {$ref: BasicAuth, description: "For a gate in front of the whole site."}
    block: {$ref: Texts, description: "Hosts, or host:port, with their subdomains, that no replay contacts."}
    ignore_errors: {$ref: Texts, description: "Patterns of the script errors, console errors and request URLs that no rule counts."}
    overlays:
      description: "What to put away before a step acts or the page is read."
      type: array
      items: {type: object, required: [when, click], properties: {when: {$ref: Selector}, click: {$ref: Selector}}}
    test_id: {type: string, default: data-testid, description: "The attribute behind testid=."}
    health:
      description: "A page that says whether the site is up. It is asked before every verdict."
      type: object
      required: [url]
      properties: {url: {type: string}, contains: {type: [string, number, boolean]}}
    thresholds: {$ref: Thresholds}
    replays:
      type: object
      properties:
        max: {type: integer, minimum: 3, maximum: 100, default: 12, description: "The most attempts of one run."}
        concurrent: {type: integer, minimum: 0, maximum: 1000, default: 0, description: "The most attempts at once, across all workers. 0 sets no limit."}
    backing: {type: boolean, default: true, description: "Whether the referee's own evidence may take a finder's own condition, or a blocked finding, to the queue."}
    auto_file: {type: boolean, default: true, description: "Whether a finding may be filed with no person's approval."}
    max_per_day: {type: integer, minimum: 0, maximum: 1000000, default: 10, description: "The most automatic tickets in a day."}
    weights:
      description: "Replaces the weights of the oracles."
      type: object
      properties:
        specified: &share {type: number, minimum: 0, maximum: 1}
        universal: *share
        business: *share
        consistency: *share
        metamorphic: *share
        statistical: *share
        agent: *share
    surfaces:
      description: "Parts of the site. The first that matches the final page's path wins."
      type: array
      items:
        type: object
        required: [match]
        properties:
          name: {type: string}
          match: {$ref: PathPattern}
          critical: {type: boolean}
          thresholds: {$ref: Thresholds}
    observe:
      description: "Observations that every bundle and rule may use."
      type: object
      additionalProperties: {$ref: LeadsObservation, required: [selector]}
    rules: {type: array, items: {$ref: Rule}}
    suites: {$ref: Texts, description: "The names of the tokens that send the team's own failed tests, whose conditions count as specified."}
    rules_off: {$ref: Texts, description: "The ids of the rules whose findings are rejected."}
    accounts: {type: object, additionalProperties: {$ref: Account}}
    scan: {$ref: ScanSettings}
    reset:
      description: "Is POSTed before each attempt. Attempts then run one at a time."
      type: object
      required: [url]
      properties: {url: {type: string}}
    recheck:
      type: object
      properties:
        every_hours: {type: integer, minimum: 0, maximum: 8760, description: "How often live findings are checked again; 0 is never."}
    review:
      type: object
      description: "Changes to the scoring of code-review findings."
      properties:
        threshold: {type: number, minimum: 0, maximum: 1, description: "The score from which a finding joins the queue."}
        bases:
          type: object
          properties:
            sql-concatenation: {$ref: Base}
            hardcoded-credentials: {$ref: Base}
            missing-auth-check: {$ref: Base}
            error-exposure: {$ref: Base}
            missing-rate-limit: {$ref: Base}
            n-plus-one: {$ref: Base}
            select-star: {$ref: Base}
            missing-index: {$ref: Base}
            suboptimal-algorithm: {$ref: Base}
            long-function: {$ref: Base}
            deep-nesting: {$ref: Base}
            duplicate-code: {$ref: Base}
            unclear-naming: {$ref: Base}
            minor-style: {$ref: Base}
            no-test-file: {$ref: Base}
            security-untested: {$ref: Base}
            edge-case-untested: {$ref: Base}
            getter-untested: {$ref: Base}
            no-pattern: {$ref: Base}
        factors:
          type: object
          properties:
            source-to-sink: {$ref: Factor}
            known-pattern: {$ref: Factor}
            no-validation: {$ref: Factor}
            owasp-top-10: {$ref: Factor}
            sensitive-context: {$ref: Factor}
            validated-elsewhere: {$ref: Factor}
            runtime-config: {$ref: Factor}
            often-safe: {$ref: Factor}
            multiple-conditions: {$ref: Factor}
            theoretical: {$ref: Factor}
    jira: {$ref: Jira}
    tracker: {$ref: Tracker}
    notify:
      description: "Who is told of critical findings, and of other events."
      anyOf: [{type: array, items: {$ref: Channel}}, {$ref: Channel}]

TLS:
  description: "Which certificates the first-party origins may have."
  type: object
  properties:
    ca: {type: string, description: "A private authority's certificate in PEM or, in a file on disk, its path."}
    insecure: {type: boolean, description: "Accepts any certificate."}

Environment:
  description: "What it leaves out comes from the project. What it gives empty keeps the project's away."
  type: object
  required: [base_url]
  properties:
    base_url: {type: string, description: "A * stands for part of one label of the host, or for the port.", examples: ["https://pr-*.shop.example"]}
    origins: {$ref: Texts}
    tls: {$ref: TLS}
    headers: {$ref: Headers}
    basic_auth: {type: object, properties: {username: {type: [string, number]}, password: {type: [string, number]}}}
    accounts: {type: object, additionalProperties: {$ref: Account}}
    baseline: {type: string, description: "The environment that its findings are compared with."}
    baseline_writes: {type: boolean, description: "Lets their replays write to that baseline."}

Base: {type: number, minimum: 0, maximum: 1}
Factor: {type: number, minimum: -1, maximum: 1}

Texts:
  anyOf: [{type: array, items: {type: string}}, {type: string}]

PathPattern:
  description: "A pattern of paths, in which * crosses /."
  type: string
  pattern: '^(/|\*|\$\{)'

Thresholds:
  type: object
  properties:
    file: {type: number, minimum: 0, maximum: 1, description: "The score from which a finding is filed; 0.85 unless set."}
    queue: {type: number, minimum: 0, maximum: 1, description: "The score from which it is queued for approval; 0.50 unless set."}

LeadsObservation:
  description: "An observation of the project or of a rule. A rule may leave the selector to the bundle."
  type: object
  required: [as]
  properties:
    selector: {type: string}
    as: {$ref: Reading}
    attribute: {type: string}
    matcher: {$ref: Matcher}
    timeout_ms: {type: integer, minimum: 1, maximum: 120000}
    early: {type: boolean, description: "Lets an observe step read it before the last step."}

Rule:
  type: object
  required: [id, condition]
  properties:
    id: {type: string, pattern: '^[A-Za-z0-9][\w.-]{0,99}$'}
    title: {type: string}
    oracle: {type: string, enum: [specified, universal, business, consistency, metamorphic, statistical, agent], default: specified}
    match: {$ref: PathPattern}
    observe: {type: object, maxProperties: 50, additionalProperties: {$ref: LeadsObservation}}
    after: {type: string, description: "The selector of an element that some step must have acted on, for the rule to apply."}
    given: {type: string, description: "What must hold for the rule to apply, in CEL."}
    condition: {type: string, description: "What should hold, in CEL."}
    severity: {type: string, enum: [minor, major, critical], default: major}
    prior: {type: number, minimum: 0, maximum: 0.9, default: 0.7, description: "The rule's precision before anyone has decided."}

Account:
  description: "A way to be signed in."
  type: object
  minProperties: 1
  properties:
    login: {type: array, maxItems: 200, items: {$ref: Step}}
    storage_state:
      anyOf:
        - {type: string, description: "In a file on disk, the path of the state that Playwright saved."}
        - $ref: StorageState
    headers: {$ref: Headers}
    basic_auth: {$ref: BasicAuth}
    signed_in: {$ref: Selector, description: "Must be visible after the login, or on the first page of a stored session."}
    reuse_login: {type: boolean, description: "Logs in once, and starts each attempt from that state until the site refuses it."}

BasicAuth:
  type: object
  required: [username]
  properties: {username: {type: [string, number]}, password: {type: [string, number]}}

StorageState:
  type: object
  properties:
    cookies:
      type: array
      items:
        type: object
        required: [domain]
        properties:
          name: {type: string}
          value: {type: [string, number]}
          domain: {type: string}
          path: {type: string}
          expires: {type: number, minimum: -1}
          httpOnly: {type: boolean}
          secure: {type: boolean}
          sameSite: {type: string, enum: [Strict, Lax, None]}
          partitionKey: {description: "Ignored."}
          _crHasCrossSiteAncestor: {description: "Ignored."}
    origins:
      type: array
      items:
        type: object
        required: [origin]
        properties:
          origin: {type: string}
          localStorage:
            type: [array, "null"]
            items: {type: object, properties: {name: {type: string}, value: {type: [string, number, boolean]}}}
          indexedDB: {type: array, items: {$ref: Database}}

Database:
  description: "An IndexedDB database, as Playwright's storageState({indexedDB: true}) saves it."
  type: object
  properties:
    name: {type: string}
    version: {type: integer, minimum: 1}
    stores:
      type: array
      items:
        type: object
        properties:
          name: {type: string}
          keyPath: {type: string}
          keyPathArray: &paths {type: array, items: {type: string}}
          autoIncrement: {type: boolean}
          indexes:
            type: array
            items:
              type: object
              properties: {name: {type: string}, keyPath: {type: string}, keyPathArray: *paths, multiEntry: {type: boolean}, unique: {type: boolean}}
          records:
            type: array
            items:
              type: object
              properties:
                key: &anything {description: "Any JSON value."}
                keyEncoded: *anything
                value: *anything
                valueEncoded: *anything

ScanSettings:
  description: "The bounds of a scan, and what it looks at."
  type: object
  properties:
    start: {$ref: Texts, description: "The pages to begin at; unless set, where the login lands and the base URL."}
    pages: {type: integer, minimum: 1, maximum: 5000, default: 100}
    depth: {type: integer, minimum: 0, maximum: 100, default: 3}
    rate: {type: number, minimum: 0.01, maximum: 100, default: 4, description: "The most visits to begin in a second."}
    exclude: {$ref: Texts, description: "Patterns of the paths to keep off, with or without the query."}
    account: {type: string}
    observe: {type: object, additionalProperties: {$ref: Observation}, description: "The observations that rules leave open, such as prices and items."}
    sort:
      description: "The sort control, and the labels of its options for the two price orders."
      type: object
      required: [selector]
      properties: {selector: {$ref: Selector}, ascending: {type: string}, descending: {type: string}}
    skip_rules: {$ref: Texts}
    act: {type: boolean, description: "Also press buttons, choose options and send forms. That writes to the site."}
    actions: {type: integer, minimum: 1, maximum: 100000, default: 300, description: "The most presses, choices and forms of a scan that acts."}
    seed: {type: integer, minimum: 0, maximum: 2147483647, default: 0, description: "Decides the order of the actions, and the words that they enter."}
    every_hours: {type: integer, minimum: 0, maximum: 8784, description: "How often the server scans; 0 is never."}
    on_deploy: {type: boolean}

Jira:
  type: object
  required: [url, project]
  properties:
    url: {type: string}
    project: {type: string, description: "The key of the Jira project."}
    issue_type: {type: string}
    email: {type: string, description: "Goes with the token on Jira Cloud."}
    token: {type: string}
    fields:
      description: "Fixed values for every new issue, by the id or the name of their field."
      type: object
      additionalProperties: {type: [string, number, boolean, array]}
    priorities:
      description: "The names of Jira's priorities, by severity."
      type: object
      properties: {critical: {type: string}, major: {type: string}, minor: {type: string}}
    resolutions:
      description: "What a resolution or a closing status counts as."
      type: object
      additionalProperties: {type: string, enum: [approve, false_positive, wont_fix, nothing]}
    webhook_secret: {type: string}

Tracker:
  description: "The repository in which tickets become issues. A project has this or jira."
  type: object
  required: [kind, repo]
  properties:
    kind: {type: string, enum: [github, gitea]}
    url: {type: string, description: "Where people reach it. For GitHub it is https://github.com unless set."}
    repo: {type: string, examples: [shop/web]}
    token: {type: string}
    labels: {$ref: Texts, description: "Go on every new issue."}
    webhook_secret: {type: string}

Topic: {type: string, enum: [critical, queued, filed, fixed, regressed, digest]}

Channel:
  type: object
  oneOf: [{required: [slack]}, {required: [webhook]}, {required: [email]}]
  properties:
    slack: {type: string, description: "The address of an incoming webhook."}
    webhook: {type: string}
    secret: {type: string, description: "Signs the webhook's requests."}
    email: {$ref: Texts}
    events:
      description: "What the channel hears of; critical findings unless set."
      anyOf: [{type: array, minItems: 1, items: {$ref: Topic}}, {$ref: Topic}]
