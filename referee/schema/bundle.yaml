# The definitions of a bundle. Every object with properties is closed to other keys, except those that start with x-.

Bundle:
  description: "A finding: how to get there, what to read, and what should hold. It reproduces when that is false."
  type: object
  required: [title, steps]
  oneOf: [{required: [rule]}, {required: [condition]}]
  properties:
    title: {type: string, minLength: 1, description: "What is wrong, in one line."}
    source: {type: string, maxLength: 200, description: "Who found it. The default is the token's name."}
    description: {type: string, description: "Free text for people."}
    setup: {$ref: Setup}
    steps:
      description: "What to do in a browser that has never been used. Begin with a goto."
      type: array
      minItems: 1
      maxItems: 200
      items: {$ref: Step}
    observe:
      description: "What to read from the page, by the names that the condition or the rule uses."
      type: object
      maxProperties: 50
      additionalProperties: {$ref: Observation}
    rule: {type: string, minLength: 1, description: "The id of a built-in rule or one of the project's.", examples: [no-js-error]}
    condition:
      description: "What should hold, in CEL. A bundle with a condition of its own is never more than a suspect."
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

Selector:
  description: 'As in Playwright: CSS, text=Buy, text="Buy", role=button[name="Save"], label=Email, testid=sort or xpath=//a, joined by " >> ", with nth=0.'
  type: string
  minLength: 1

Value:
  anyOf:
    - {type: [string, number, boolean]}
    - {type: array, items: {type: [string, number]}}

Reading:
  description: "How to read the matches. Only count and visible can do without one."
  type: string
  enum: [text, number, value, texts, numbers, count, visible]

Observation:
  type: object
  required: [selector, as]
  properties:
    selector: {$ref: Selector}
    as: {$ref: Reading}
    attribute: {type: string, description: "Reads this attribute instead of the text."}

Step:
  description: "One thing that a person does: a line whose value comes last and in quotes, or an object."
  anyOf:
    - type: string
      pattern: '^\s*(goto|click|dblclick|hover|check|uncheck|fill|type|select|press|scroll|wait_for|reload|back|forward|tab|observe|drag|resize|dialog)(\s|$)'
      examples: [goto /cart, click text=Buy, 'fill [name=q] "hose"', 'select [name=sort] "Lowest price"', press Enter]
    - type: object
      required: [action, url]
      properties:
        action: {enum: [goto]}
        url: {type: string, minLength: 1, description: "A path, or a URL on a first-party origin."}
        timeout_ms: &timeout {type: integer, minimum: 1, maximum: 120000, description: "5,000 by default, and 30,000 for a navigation."}
    - type: object
      required: [action, selector]
      properties:
        action: {enum: [click, dblclick]}
        selector: {$ref: Selector}
        button: {type: string, enum: [left, right, middle]}
        modifiers:
          anyOf: [&modifier {type: string, enum: [Alt, Control, Meta, Shift, ControlOrMeta]}, {type: array, items: *modifier}]
        timeout_ms: *timeout
    - type: object
      required: [action, selector]
      properties: {action: {enum: [hover, check, uncheck]}, selector: {$ref: Selector}, timeout_ms: *timeout}
    - type: object
      required: [action, selector, value]
      properties: {action: {enum: [fill, type]}, selector: {$ref: Selector}, value: &text {type: [string, number, boolean]}, timeout_ms: *timeout}
    - description: "Chooses by label, then by value. With no selector, in the control last clicked."
      type: object
      required: [action, value]
      properties: {action: {enum: [select]}, selector: {$ref: Selector}, value: *text, timeout_ms: *timeout}
    - type: object
      required: [action, key]
      properties:
        action: {enum: [press]}
        selector: {$ref: Selector}
        key: {type: [string, integer], examples: [Enter, Control+A]}
        timeout_ms: *timeout
    - description: "Takes a selector, or x and y."
      type: object
      required: [action]
      properties: {action: {enum: [scroll]}, selector: {$ref: Selector}, x: {type: number}, y: {type: number}, timeout_ms: *timeout}
    - type: object
      required: [action, selector, to]
      properties: {action: {enum: [drag]}, selector: {$ref: Selector}, to: {$ref: Selector}, timeout_ms: *timeout}
    - type: object
      required: [action, selector, files]
      properties:
        action: {enum: [upload]}
        selector: {$ref: Selector}
        files:
          type: array
          minItems: 1
          items:
            type: object
            required: [name, content]
            properties: {name: {type: string}, content: {type: string, contentEncoding: base64}}
        timeout_ms: *timeout
    - type: object
      required: [action, selector]
      properties:
        action: {enum: [wait_for]}
        selector: {$ref: Selector}
        state: {type: string, enum: [visible, hidden, attached, detached]}
        timeout_ms: *timeout
    - type: object
      required: [action]
      properties: {action: {enum: [reload, back, forward]}, timeout_ms: *timeout}
    - type: object
      required: [action, width, height]
      properties: {action: {enum: [resize]}, width: &pixels {type: integer, minimum: 1, maximum: 10000}, height: *pixels, timeout_ms: *timeout}
    - description: "How to answer the next dialog."
      type: object
      required: [action, accept]
      properties: {action: {enum: [dialog]}, accept: {type: boolean}, value: *text, timeout_ms: *timeout}
    - description: "Switches to a tab. The first is 0."
      type: object
      required: [action, index]
      properties: {action: {enum: [tab]}, index: {type: integer, minimum: 0, maximum: 200}, timeout_ms: *timeout}
    - description: "Reads an observation now instead of at the end."
      type: object
      required: [action, name]
      properties: {action: {enum: [observe]}, name: {type: string}, timeout_ms: *timeout}
