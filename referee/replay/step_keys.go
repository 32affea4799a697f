package replay

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/keys"
)

const (
	// keyInterval is the longest wait between two keys. It is a person's pace, and shorter than a usual debounce.
	keyInterval = 100 * time.Millisecond
	// pacedTyping is how long a step keeps to that pace, so that a long text does not use up the attempt's time.
	pacedTyping = 5 * time.Second
)

// field is the page script's answer about a field that is to get text.
type field struct {
	// Done is set for a select or a picker, which has been given its value already.
	Done     bool `json:"done"`
	Password bool `json:"password"`
	// InSections is set if the field has handed the focus to its sections, which take only keys.
	InSections bool `json:"inSections"`

	in frame
}

// focusField gives a field the focus, and returns once the page has left it there.
func (a *attempt) focusField(ctx context.Context, step models.Step, command string) (focused field, err error) {
	err = a.persist(ctx, step, func(bool) error {
		prepared, at, err := runOn[field](ctx, a, step.Selector, command, arguments{Value: step.Value})
		if err != nil {
			return err
		}
		if focused = prepared; prepared.Done {
			return nil
		}
		if prepared.Password {
			a.secrets.AddPassword(step.Value)
		}
		if err := a.settleIfBusy(ctx, at.frame()); err != nil {
			return err
		}
		focused, err = runIn[field](ctx, a, at.frame(), step.Selector, "beginEntry", arguments{Replace: step.Action == models.ActionFill})
		focused.in = at.frame()
		return err
	})
	return focused, err
}

func (a *attempt) fill(ctx context.Context, step models.Step) error {
	focused, err := a.focusField(ctx, step, "prepareFill")
	if err != nil {
		return err
	}
	if focused.Done {
		return nil
	}
	if focused.InSections {
		return a.typeInto(ctx, step, focused.in, step.Value)
	}
	left, err := a.replaceContent(ctx, step, focused.in)
	if err != nil {
		return err
	}
	if left == "" {
		return nil
	}
	return a.typeInto(ctx, step, focused.in, left)
}

// replaceContent puts the value in at once, and returns what the field takes only key by key.
func (a *attempt) replaceContent(ctx context.Context, step models.Step, in frame) (string, error) {
	events := []proto.Request{proto.InputInsertText{Text: step.Value}}
	if step.Value == "" {
		key, err := keys.Parse("Delete")
		if err != nil {
			return "", err
		}
		events = append(keysDown(key), keysUp(key)...)
	}
	if err := a.input(ctx, in.tab, events); err != nil {
		return "", err
	}
	args := arguments{Value: step.Value}
	exact, err := runIn[bool](ctx, a, in, step.Selector, "entryIsExact", args)
	if err != nil {
		return "", err
	}
	if exact {
		return "", nil
	}
	if err := a.settleIfBusy(ctx, in); err != nil {
		return "", err
	}
	return runIn[string](ctx, a, in, step.Selector, "leftToType", args)
}

func (a *attempt) typeKeys(ctx context.Context, step models.Step) error {
	focused, err := a.focusField(ctx, step, "prepareTyping")
	if err != nil {
		return err
	}
	if focused.Done {
		return nil
	}
	return a.typeInto(ctx, step, focused.in, step.Value)
}

// typeInto presses the keys of a text, and sees that its first line arrives. Enter may rightly take the focus anywhere.
func (a *attempt) typeInto(ctx context.Context, step models.Step, in frame, text string) error {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	line, _, _ := strings.Cut(text, "\n")
	if err := a.typeLine(ctx, step, in, line); err != nil {
		return err
	}
	if err := a.awaitScripts(ctx, in, keyInterval); err != nil {
		return err
	}
	if _, err := runIn[struct{}](ctx, a, in, step.Selector, "endTyping", arguments{Value: line}); err != nil {
		return err
	}
	for _, char := range text[len(line):] {
		if err := a.input(ctx, a.watch.tab(), keystroke(char)); err != nil {
			return err
		}
	}
	return nil
}

func (a *attempt) typeLine(ctx context.Context, step models.Step, in frame, line string) error {
	paceEnds := time.Now().Add(pacedTyping)
	for typed := 0; typed < len(line); {
		char, size := utf8.DecodeRuneInString(line[typed:])
		if err := a.input(ctx, in.tab, keystroke(char)); err != nil {
			return err
		}
		if typed += size; typed == len(line) {
			break
		}
		after, err := a.awaitNextKey(ctx, step, in, arguments{Value: line, Typed: line[:typed]}, min(keyInterval, time.Until(paceEnds)))
		if errors.Is(err, errStale) {
			return blocked(models.CauseUnusable, "the page of %s was replaced before the text had arrived", step.Selector)
		}
		if err != nil {
			return err
		}
		typed += len(after.Supplied)
	}
	return nil
}

// afterKey is the page script's answer between two keys.
type afterKey struct {
	// Full is set if the key has filled the field, which may be about to hand the focus on.
	Full bool `json:"full"`
	// Supplied is the next part of the text, where a mask has written it already.
	Supplied string `json:"supplied"`
}

// awaitNextKey gives the page time to move the caret or hand the focus on, and blocks if no field has it then.
func (a *attempt) awaitNextKey(ctx context.Context, step models.Step, in frame, args arguments, interval time.Duration) (afterKey, error) {
	if err := a.awaitScripts(ctx, in, interval); err != nil {
		return afterKey{}, err
	}
	after, err := runIn[afterKey](ctx, a, in, step.Selector, "afterKey", args)
	if err != nil {
		return afterKey{}, err
	}
	if !after.Full {
		return after, nil
	}
	if err := a.settleIfBusy(ctx, in); err != nil {
		return afterKey{}, err
	}
	return runIn[afterKey](ctx, a, in, step.Selector, "afterKey", args)
}

func keystroke(char rune) []proto.Request {
	key := keys.Chord{keys.For(char)}
	if key[0].Code != "" {
		return append(keysDown(key), keysUp(key)...)
	}
	// Such a character comes from an input method, and may be longer than a key event can carry.
	return []proto.Request{
		proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeRawKeyDown, Key: key[0].Name},
		proto.InputInsertText{Text: key[0].Text}, keysUp(key)[0],
	}
}

func (a *attempt) press(ctx context.Context, step models.Step) error {
	chord, err := keys.Parse(step.Key)
	if err != nil {
		return blocked(models.CauseUnusable, "%v", err)
	}
	if step.Selector != "" {
		err := a.persist(ctx, step, func(bool) error {
			_, at, err := runOn[struct{}](ctx, a, step.Selector, "focus", arguments{})
			if err != nil {
				return err
			}
			return a.settleIfBusy(ctx, at.frame())
		})
		if err != nil {
			return err
		}
	}
	return a.input(ctx, a.watch.tab(), append(keysDown(chord), keysUp(chord)...))
}
