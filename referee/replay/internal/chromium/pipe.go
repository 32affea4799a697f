package chromium

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/cdp"
)

// EventPostFailed is the event that a session gets when a posted command fails. Its parameters are a cdp.Error.
const EventPostFailed = "Referee.postFailed"

// pipe carries the protocol over the browser's file descriptors 3 and 4, so that no port is open to other programs.
type pipe struct {
	from    *bufio.Reader
	writing sync.Mutex
	to      io.Writer
	// posted numbers the commands whose replies nobody waits for. It counts down from 0, as rod's own ids count up.
	posted atomic.Int32
}

func (p *pipe) Send(message []byte) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	_, err := p.to.Write(append(message, 0))
	return err
}

func (p *pipe) Read() ([]byte, error) {
	for {
		message, err := p.from.ReadBytes(0)
		if err != nil {
			return nil, err
		}
		message = message[:len(message)-1]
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
