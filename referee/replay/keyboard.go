package replay

import (
	"runtime"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"referee/referee/keys"
)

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
