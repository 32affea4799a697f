package chromium

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/cdp"
)

// EventPostFailed is the event that a session gets when a posted command fails. Its parameters are a cdp.Error.
const EventPostFailed = "Referee.postFailed"

// EventTooLarge is the event that a session gets in place of a message past maxMessage.
const EventTooLarge = "Referee.tooLarge"

// maxMessage is far above the largest screenshot. A page can log a text of any length.
const maxMessage = 32 << 20

// pipe carries the protocol over the browser's file descriptors 3 and 4, so that no port is open to other programs.
type pipe struct {
	from    *bufio.Reader
	writing sync.Mutex
	to      io.Writer
	// posted numbers the commands whose replies nobody waits for. It counts down from 0, as rod's own ids count up.
	posted atomic.Int32
	// heard reports whether anyone still listens to a session.
	heard func(session string) bool
}

func (p *pipe) Send(message []byte) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	_, err := p.to.Write(append(message, 0))
	return err
}

func (p *pipe) Read() ([]byte, error) {
	for {
		message, err := p.next()
		if err != nil {
			return nil, err
		}
		// A page that was ended for its flood leaves a backlog, which would take minutes to decode.
		if logEvent.Match(message) && !p.heard(sessionOf(message)) {
			continue
		}
		if !bytes.HasPrefix(message, []byte(`{"id":-`)) {
			// rod panics on what it cannot decode.
			if json.Valid(message) {
				return message, nil
			}
			continue
		}
		var reply struct {
			SessionID string          `json:"sessionId"`
			Error     json.RawMessage `json:"error"`
		}
		if json.Unmarshal(message, &reply) == nil && reply.Error != nil {
			return json.Marshal(cdp.Event{SessionID: reply.SessionID, Method: EventPostFailed, Params: reply.Error})
		}
	}
}

// endLength is enough of a message to hold its last field, which names its session.
const endLength = 100

var (
	logEvent     = regexp.MustCompile(`^{"method":"Runtime\.(consoleAPICalled|exceptionThrown)"`)
	sessionAtEnd = regexp.MustCompile(`"sessionId":"(\w+)"}\x00?$`)
)

func sessionOf(message []byte) string {
	if found := sessionAtEnd.FindSubmatch(message[max(0, len(message)-endLength):]); found != nil {
		return string(found[1])
	}
	return ""
}

// next reads one message. Of one that is too large it keeps only the end, which says whose it was.
func (p *pipe) next() ([]byte, error) {
	var message []byte
	for tooLarge := false; ; {
		piece, err := p.from.ReadSlice(0)
		if tooLarge = tooLarge || len(message)+len(piece) > maxMessage; tooLarge {
			message = bytes.Clone(message[max(0, len(message)-endLength):])
		}
		message = append(message, piece...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return nil, err
		case !tooLarge:
			return message[:len(message)-1], nil
		default:
			return json.Marshal(cdp.Event{SessionID: sessionOf(message), Method: EventTooLarge})
		}
	}
}
