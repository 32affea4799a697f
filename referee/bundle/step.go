package bundle

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/keys"
)

const maxTimeoutMS = 120_000

// stepFields lists the fields of each action. Those that end in ? may be left out.
func stepFields() map[models.Action]string {
	return map[models.Action]string{
		models.ActionGoto:     "url",
		models.ActionClick:    "selector button? modifiers?",
		models.ActionDblclick: "selector button? modifiers?",
		models.ActionHover:    "selector",
		models.ActionCheck:    "selector",
		models.ActionUncheck:  "selector",
		models.ActionFill:     "selector value",
		models.ActionType:     "selector value",
		models.ActionSelect:   "selector? value",
		models.ActionPress:    "selector? key",
		models.ActionScroll:   "selector? x? y?",
		models.ActionDrag:     "selector to",
		models.ActionUpload:   "selector files",
		models.ActionWaitFor:  "selector state?",
		models.ActionReload:   "",
		models.ActionBack:     "",
		models.ActionForward:  "",
		models.ActionResize:   "width height",
		models.ActionDialog:   "accept value?",
		models.ActionTab:      "index",
		models.ActionObserve:  "name",
	}
}

func readSteps(v value) []models.Step {
	if v.is(shapeList) && len(v.children) > maxSteps {
		v.fail("there are %d steps, and the limit is %d; keep those that lead to the fault", len(v.children), maxSteps)
		return nil
	}
	fields := stepFields()
	actions := slices.Sorted(maps.Keys(fields))
	return each(v, func(step value) models.Step {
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
		return readStep(step, action, fields[action])
	})
}

func readStep(v value, action models.Action, fields string) models.Step {
	o := v.object(strings.Fields("action timeout_ms " + strings.ReplaceAll(fields, "?", ""))...)
	needs := func(field string) bool { return slices.Contains(strings.Fields(fields), field) }
	scrollsTo := o.get("x").present() || o.get("y").present()
	step := models.Step{
		Action:    action,
		URL:       o.get("url").trimmed(),
		Selector:  readSelector(o.get("selector"), needs("selector") || action == models.ActionScroll && !scrollsTo),
		Value:     o.get("value").str(),
		Key:       readKey(o.get("key")),
		Button:    oneOf(o.get("button"), "left", "right", "middle"),
		Modifiers: oneOrEach(o.get("modifiers"), readModifier),
		X:         o.get("x").number(0, -1e7, 1e7),
		Y:         o.get("y").number(0, -1e7, 1e7),
		To:        readSelector(o.get("to"), needs("to")),
		Files:     each(o.get("files"), readFile),
		State:     oneOf(o.get("state"), elementStates()...),
		Width:     o.get("width").whole(0, 1, maxPixels),
		Height:    o.get("height").whole(0, 1, maxPixels),
		Accept:    o.get("accept").boolean(false),
		Index:     o.get("index").whole(0, 0, maxSteps),
		Name:      o.get("name").word(),
		TimeoutMS: o.get("timeout_ms").whole(0, 1, maxTimeoutMS),
	}
	blank := map[string]bool{"url": step.URL == "", "name": step.Name == "", "files": len(step.Files) == 0}
	for _, field := range strings.Fields(fields) {
		if !strings.HasSuffix(field, "?") && (!o.get(field).present() || blank[field]) {
			o.get(field).fail("is missing; %s needs it", action)
		}
	}
	if scrollsTo && step.Selector != "" {
		v.fail("scroll takes a selector, or x and y, not both; remove one")
	}
	return step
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
