# The definitions of a bundle. Every object with properties is closed to other keys, except those that start with x-.

Bundle:
  description: "A finding: how to get there, what to read, and what should hold. It reproduces when that is false."
  type: object
  required: [title]
  oneOf: [{required: [steps]}, {required: [script]}]
  not: {required: [rule, condition]}
  properties:
    title: {type: string, minLength: 1, description: "What is wrong, in one line."}
    source: {type: string, maxLength: 200, description: "Who found it. The default is the token's name."}
    description: {type: string, description: "Free text for people."}
    setup: {$ref: Setup}
    steps:
      description: "What to do in a browser that has never been used. Begin with a goto. A step waits timeout_ms: 5,000, or 30,000 for a page. An optional one is skipped if nothing matches."
      type: array
      minItems: 1
      maxItems: 200
      items: {$ref: Step}
    script:
      description: "Lines of Playwright code, in place of steps. With no rule and no condition, the expects at the end are the condition."
      type: string
      examples: ["await page.goto('/cart');\nawait expect(page.getByTestId('total')).toHaveText('$12');"]
    cleanup:
      description: "Steps that undo the attempt's work after its reading. They never change its result."
      type: array
      maxItems: 200
      items: {$ref: Step}
    fresh:
      description: "Values that each attempt makes up anew. Write {{name}} in steps and selectors, and name in the condition."
      type: object
      additionalProperties: {type: string, enum: [word, email, number]}
    observe:
      description: "What to read from the page, by the names that the condition or the rule uses."
      type: object
      maxProperties: 50
      additionalProperties: {$ref: Observation}
    rule: {type: string, minLength: 1, description: "The id of a built-in rule or one of the project's.", examples: [no-js-error]}
    condition:
      description: "What should hold, in CEL. A bundle with a condition of its own stays a suspect, unless a built-in rule backs it."
      type: string
      minLength: 1
      examples: [prices are non-decreasing]
    observed:
      description: "The values that the finder saw, by observation."
      type: object
      additionalProperties: {$ref: Value}
    confidence: {description: "Kept as the finder's claim. It changes nothing."}
    oracle: {description: "Kept as the finder's claim. It changes nothing."}
    severity: {description: "Kept as the finder's claim. It changes nothing."}

Setup:
  description: "The browser that the finding was seen in."
  type: object
  properties:
    viewport:
      type: object
      properties:
        width: {type: integer, minimum: 1, maximum: 10000, default: 1280}
        height: {type: integer, minimum: 1, maximum: 10000, default: 720}
        scale: {type: number, minimum: 0.1, maximum: 5, default: 1}
        mobile: {type: boolean}
        touch: {type: boolean}
    base_url: {type: string, description: "The address of one of the project's environments, such as a preview. The default one unless set."}
    user_agent: {type: string}
    network:
      anyOf:
        - {type: string, enum: [none, fast-4g, slow-4g, 3g]}
        - type: object
          properties:
            latency_ms: {type: number, minimum: 0, maximum: 60000}
            down_kbps: {type: number, minimum: 0, maximum: 10000000}
            up_kbps: {type: number, minimum: 0, maximum: 10000000}
    account: {type: string, description: "The name of one of the project's accounts, never a password."}
    locale: {type: string, default: en-US}
    timezone: {type: string, default: UTC, description: "An IANA name such as Europe/Berlin."}
    color_scheme: {type: string, enum: [light, dark, no-preference]}
    time: {description: "Sets the page's clock, which then runs on.", type: string, examples: ["2031-01-31T12:00:00Z"]}

Selector:
  description: 'A Playwright locator such as getByRole("button", { name: "Save" }), or CSS, text=Buy, text="Buy", role=button[name="Save"], label=Email, testid=sort or xpath=//a, joined by " >> ", with nth=0.'
  type: string
  minLength: 1

Matcher: {type: string, description: "What follows a Playwright expect.", examples: ["toHaveText('1')", not.toBeVisible()]}

Value:
  anyOf:
    - {type: [string, number, boolean]}
    - {type: array, items: {type: [string, number]}}
    - {type: object, description: "A box: x, y, width and height."}

# Its choices come from the table of readings.
Reading:
  description: "How to read the matches. Only count, visible and appeared can do without one."
  type: string

Observation:
  type: object
  required: [as]
  anyOf: [{required: [selector]}, {required: [matcher]}]
  properties:
    matcher: {$ref: Matcher}
    timeout_ms: {type: integer, minimum: 1, maximum: 120000}
    selector: {$ref: Selector}
    as: {$ref: Reading}
    attribute: {type: string, description: "Reads this attribute instead of the text."}

# Its forms are made from the table of actions, out of the keys below.
Step:
  description: "One thing that a person does: a line of Playwright code, a line whose value comes last and in quotes, or an object."
  anyOf:
    - type: string
      examples: [goto /cart, click text=Buy, 'fill [name=q] "hose"', 'select [name=sort] "Lowest price"', press Enter]

StepKeys:
  properties:
    timeout_ms: {type: integer, minimum: 1, maximum: 120000}
    optional: {type: boolean}
    matcher: {$ref: Matcher}
    duration_ms: {type: integer, minimum: 0, maximum: 10000}
    url: {type: string, minLength: 1, description: "A path, or a URL on a first-party origin."}
    selector: {$ref: Selector}
    to: {$ref: Selector}
    value: {type: [string, number, boolean]}
    key: {type: [string, integer], examples: [Enter, Control+A]}
    button: {type: string, enum: [left, right, middle]}
    modifiers:
      anyOf: [&modifier {type: string, enum: [Alt, Control, Meta, Shift, ControlOrMeta]}, {type: array, items: *modifier}]
    position:
      description: "From the element's top left corner."
      type: object
      required: [x, y]
      properties: {x: {type: number, minimum: 0}, y: {type: number, minimum: 0}}
    x: {type: number}
    y: {type: number}
    files:
      type: array
      minItems: 1
      items:
        type: object
        required: [name, content]
        properties: {name: {type: string}, content: {type: string, contentEncoding: base64}}
    state: {type: string, enum: [visible, hidden, attached, detached]}
    width: &pixels {type: integer, minimum: 1, maximum: 10000}
    height: *pixels
    accept: {type: boolean}
    index: {type: integer, minimum: 0, maximum: 200}
    name: {type: string}
    method: {type: string, enum: [GET, HEAD, POST, PUT, PATCH, DELETE, OPTIONS]}
    headers: {$ref: Headers}
    body: {description: "A text, or an object or a list that is sent as JSON."}

Headers: {type: object, additionalProperties: {type: [string, number, boolean]}}
