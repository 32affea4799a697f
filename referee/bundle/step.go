package bundle

import (
	"encoding/base64"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/script"
	"referee/referee/keys"
)

const maxTimeoutMS = 120_000

func actions() []models.Action {
	var all []models.Action
	for _, spec := range models.Actions() {
		all = append(all, spec.Action)
	}
	slices.Sort(all)
	return all
}

func readSteps(v value) []models.Step { return stepsOf(readStepList(v)) }

// readStepList reads steps in any of their forms. A line of code may give several steps, or none.
func readStepList(v value) []script.Step {
	if v.is(shapeList) && len(v.children) > maxSteps {
		v.fail("there are %d steps, and the limit is %d; keep those that lead to the fault", len(v.children), maxSteps)
		return nil
	}
	var code script.Reader
	steps := slices.Concat(each(v, func(item value) []script.Step {
		if item.shape == shapeText && script.IsCode(item.text) {
			return readCode(item, &code)
		}
		step := readWrittenStep(item)
		return []script.Step{{Step: step, Asserts: step.Action == models.ActionExpect}}
	})...)
	return withinLimit(v, steps)
}

func readWrittenStep(step value) models.Step {
	actions := actions()
	if step.shape != shapeMapping {
		if step.node = expandShortStep(step, actions); step.node == nil {
			return models.Step{}
		}
	}
	at := slices.IndexFunc(step.keys, func(key *node) bool { return strings.EqualFold(strings.TrimSpace(key.text), "action") })
	if at < 0 || step.children[at].shape == shapeNull {
		step.fail(`has no action; write {action: click, selector: text=Buy} or the one line click text=Buy, in quotes if it holds ": "`)
		return models.Step{}
	}
	action := oneOf(step.child(join(step.field, "action"), step.children[at]), actions...)
	if action == "" {
		return models.Step{}
	}
	return readStep(step, action.Spec())
}

func readStep(v value, spec models.ActionSpec) models.Step {
	o, action := v.object(spec.Keys()...), spec.Action
	scrollsTo := o.get("x").present() || o.get("y").present()
	step := models.Step{
		Action:     action,
		URL:        o.get("url").trimmed(),
		Selector:   readSelector(o.get("selector"), spec.Needs("selector") || action == models.ActionScroll && !scrollsTo),
		Value:      o.get("value").str(),
		Key:        readKey(o.get("key")),
		Button:     oneOf(o.get("button"), "left", "right", "middle"),
		Modifiers:  oneOrEach(o.get("modifiers"), readModifier),
		X:          o.get("x").number(0, -1e7, 1e7),
		Y:          o.get("y").number(0, -1e7, 1e7),
		To:         readSelector(o.get("to"), spec.Needs("to")),
		Files:      each(o.get("files"), readFile),
		State:      oneOf(o.get("state"), elementStates()...),
		Width:      o.get("width").whole(0, 1, maxPixels),
		Height:     o.get("height").whole(0, 1, maxPixels),
		Accept:     o.get("accept").boolean(false),
		Index:      o.get("index").whole(0, 0, maxSteps),
		Name:       o.get("name").word(),
		Position:   readPosition(o.get("position")),
		Method:     oneOf(o.get("method"), "GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"),
		Headers:    readHeaders(o.get("headers")),
		Body:       readBody(o.get("body")),
		DurationMS: o.get("duration_ms").whole(0, 0, models.LongestWaitMS),
		Optional:   o.get("optional").boolean(false),
		TimeoutMS:  o.get("timeout_ms").whole(0, 1, maxTimeoutMS),
	}
	if action == models.ActionExpect {
		step.Matcher, step.TimeoutMS = readMatcher(o.get("matcher"), step.Selector, step.TimeoutMS)
	}
	if action == models.ActionExpect && step.Optional {
		o.get("optional").fail("an expect that may fail checks nothing; remove the step")
	}
	blank := map[string]bool{"url": step.URL == "", "name": step.Name == "", "files": len(step.Files) == 0}
	for _, field := range spec.Required {
		if !o.get(field).present() || blank[field] {
			o.get(field).fail("is missing; %s needs it", action)
		}
	}
	if scrollsTo && step.Selector != "" {
		v.fail("scroll takes a selector, or x and y, not both; remove one")
	}
	return step
}

func readPosition(v value) *models.Point {
	o := v.object("x", "y")
	if !v.present() {
		return nil
	}
	if !o.get("x").present() || !o.get("y").present() {
		v.fail("needs x and y, in pixels from the element's top left corner")
	}
	return &models.Point{X: o.get("x").number(0, 0, 1e7), Y: o.get("y").number(0, 0, 1e7)}
}

// readBody takes a mapping or a list for the JSON that it spells.
func readBody(v value) string {
	if v.present() && (v.shape == shapeMapping || v.shape == shapeList) {
		return string(v.raw())
	}
	return v.str()
}

func elementStates() []models.ElementState {
	return []models.ElementState{models.ElementVisible, models.ElementHidden, models.ElementAttached, models.ElementDetached}
}

func readKey(v value) string {
	if !v.present() {
		return ""
	}
	key := v.str()
	if _, err := keys.Parse(key); err != nil {
		v.failWith(err, "is not a key; write one such as Enter or Control+A")
	}
	return key
}

func readModifier(v value) string {
	if !v.present() {
		v.fail("is empty; name a key such as Shift, or remove it")
	}
	return oneOf(v, "Alt", "Control", "Meta", "Shift", "ControlOrMeta")
}

func readFile(v value) models.File {
	if v.shape != shapeMapping {
		v.fail("must be {name, content}, with the content in base64; an upload never reads a path")
		return models.File{}
	}
	o := v.object("name", "content")
	name := o.get("name").required("the file's name, such as photo.png")
	if strings.ContainsAny(name, `/\`) || name == "." || name == ".." {
		o.get("name").fail("must be a file's name, not a path")
	}
	encoded := strings.TrimRight(strings.Join(strings.Fields(o.get("content").str()), ""), "=")
	content, err := base64.RawStdEncoding.DecodeString(encoded)
	if err != nil || !o.get("content").present() {
		o.get("content").fail("must be the file's bytes in base64")
	}
	return models.File{Name: name, Content: content}
}
