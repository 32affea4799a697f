package replay

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/keys"
)

// field is the page script's answer once a field has the focus.
type field struct {
	// Done is set for a picker, which has been given its value already.
	Done     bool `json:"done"`
	Password bool `json:"password"`
}

func (a *attempt) focusField(ctx context.Context, step models.Step, command string) (field, error) {
	focused, err := persistOn[field](ctx, a, step, command, arguments{Value: step.Value})
	if focused.Password {
		a.secrets.AddPassword(step.Value)
	}
	return focused, err
}

func (a *attempt) fill(ctx context.Context, step models.Step) error {
	focused, err := a.focusField(ctx, step, "prepareFill")
	switch {
	case err != nil || focused.Done:
		return err
	case step.Value == "":
		return a.press(ctx, models.Step{Key: "Delete"})
	default:
		return send(ctx, a, a.watch.tab(), proto.InputInsertText{Text: step.Value})
	}
}

func (a *attempt) typeKeys(ctx context.Context, step models.Step) error {
	if _, err := a.focusField(ctx, step, "prepareTyping"); err != nil {
		return err
	}
	for _, char := range strings.ReplaceAll(step.Value, "\r\n", "\n") {
		key := keys.Chord{keys.For(char)}
		events := append(keysDown(key), keysUp(key)...)
		if key[0].Code == "" {
			// Such a character comes from an input method, and may be longer than a key event can carry.
			events = []proto.Request{
				proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeRawKeyDown, Key: key[0].Name},
				proto.InputInsertText{Text: key[0].Text}, keysUp(key)[0],
			}
		}
		if err := a.input(ctx, a.watch.tab(), events); err != nil {
			return err
		}
	}
	return nil
}

func (a *attempt) press(ctx context.Context, step models.Step) error {
	chord, err := keys.Parse(step.Key)
	if err != nil {
		return blocked(models.CauseUnusable, "%v", err)
	}
	if step.Selector != "" {
		if _, err := persistOn[struct{}](ctx, a, step, "focus", arguments{}); err != nil {
			return err
		}
	}
	return a.input(ctx, a.watch.tab(), append(keysDown(chord), keysUp(chord)...))
}

func keysDown(chord keys.Chord) []proto.Request {
	var events []proto.Request
	held := 0
	for _, key := range chord {
		held |= key.Modifier
		event := keyEvent(proto.InputDispatchKeyEventTypeRawKeyDown, key, held)
		if key.Text != "" {
			event.Type, event.Text, event.UnmodifiedText = proto.InputDispatchKeyEventTypeKeyDown, key.Text, key.Text
		}
		// On macOS these shortcuts belong to the menu bar, which a headless browser lacks.
		editing := map[string]string{"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo"}[key.Name]
		if runtime.GOOS == "darwin" && editing != "" && (held == keys.Control || held == keys.Meta) {
			event.Commands = []string{editing}
		}
		events = append(events, event)
	}
	return events
}

func keysUp(chord keys.Chord) []proto.Request {
	var events []proto.Request
	held := 0
	for _, key := range chord {
		held |= key.Modifier
	}
	for _, key := range slices.Backward(chord) {
		held &^= key.Modifier
		events = append(events, keyEvent(proto.InputDispatchKeyEventTypeKeyUp, key, held))
	}
	return events
}

func keyEvent(kind proto.InputDispatchKeyEventType, key keys.Key, held int) proto.InputDispatchKeyEvent {
	return proto.InputDispatchKeyEvent{Type: kind, Key: key.Name, Code: key.Code, WindowsVirtualKeyCode: key.Number, Modifiers: held}
}

// choice is the page script's answer to a select step: it is done, or there is a point to click.
type choice struct {
	Done bool `json:"done"`
	// Opening is set if the click only opens the listbox.
	Opening bool  `json:"opening"`
	Point   point `json:"point"`
}

func (a *attempt) choose(ctx context.Context, step models.Step) error {
	if step.Selector == "" && a.lastClicked == nil {
		return blocked(models.CauseUnusable, "select has no selector, and no control has been clicked on this page")
	}
	opened, err := a.chooseOnce(ctx, step, step.Selector != "")
	if err != nil || !opened {
		return err
	}
	if err := a.settleAfterAction(ctx); err != nil {
		return err
	}
	// An open listbox often hides its control, or gives the selector a second match.
	step.Selector = ""
	_, err = a.chooseOnce(ctx, step, false)
	return err
}

func (a *attempt) chooseOnce(ctx context.Context, step models.Step, mayOpen bool) (opened bool, err error) {
	subject := cmp.Or(step.Selector, "the control last clicked")
	err = a.persist(ctx, step, func(again bool) (err error) {
		args := a.aiming(again, true)
		args.Value, args.MayOpen = step.Value, mayOpen
		var next choice
		at := a.lastClicked
		if step.Selector != "" {
			next, at, err = runOn[choice](ctx, a, step.Selector, "choose", args)
		} else if next, err = runIn[choice](ctx, a, at.frame(), subject, "choose", args); errors.Is(err, errStale) {
			return blocked(models.CauseUnusable, "%s is no longer on the page", subject)
		}
		if opened = next.Opening; err != nil || next.Done {
			return err
		}
		target, err := a.throughFrames(ctx, subject, next.Point, at)
		if err != nil {
			return err
		}
		return a.clickAt(ctx, step, target, at)
	})
	return opened, err
}

type uploadedFile struct {
	models.File
	Type string `json:"type"`
}

func (a *attempt) upload(ctx context.Context, step models.Step) error {
	files := make([]uploadedFile, len(step.Files))
	for i, file := range step.Files {
		kind, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(file.Name)), ";")
		files[i] = uploadedFile{file, cmp.Or(kind, "application/octet-stream")}
	}
	_, err := persistOn[struct{}](ctx, a, step, "upload", arguments{Files: files})
	return err
}
