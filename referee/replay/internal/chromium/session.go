package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// Session is the line to one target. rod's typed commands take it as their client.
type Session struct {
	browser *Browser
	id      proto.TargetSessionID
	ctx     context.Context
}

// In returns the session with its calls bound to ctx.
func (s Session) In(ctx context.Context) Session {
	s.ctx = ctx
	return s
}

// GetSessionID implements proto.Sessionable.
func (s Session) GetSessionID() proto.TargetSessionID { return s.id }

// GetContext implements proto.Contextable.
func (s Session) GetContext() context.Context { return s.ctx }

// Call implements proto.Client.
func (s Session) Call(ctx context.Context, sessionID, method string, params any) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.browser.life, func() { cancel(ErrGone) })()

	reply, err := s.browser.client.Call(ctx, sessionID, method, params)
	switch {
	case err == nil:
		return reply, nil
	case Refused(err):
		return nil, fmt.Errorf("%s: %w", method, err)
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	default:
		return nil, ErrGone
	}
}

// Post sends commands in order, without waiting for their replies. One that fails comes back as EventPostFailed.
func (s Session) Post(commands ...proto.Request) {
	pipe := s.browser.process.pipe
	for _, command := range commands {
		message, err := json.Marshal(cdp.Request{ID: int(pipe.posted.Add(-1)), SessionID: string(s.id), Method: command.ProtoReq(), Params: command})
		if err != nil || pipe.Send(message) != nil {
			s.browser.end(ErrGone)
			return
		}
	}
}

// Ask calls a command, and decodes its reply into a type of the caller's own.
func Ask[Reply any](s Session, command proto.Request) (Reply, error) {
	var reply Reply
	data, err := s.Call(s.ctx, string(s.id), command.ProtoReq(), command)
	if err != nil {
		return reply, err
	}
	return reply, json.Unmarshal(data, &reply)
}

// Refused reports whether the browser answered a command with an error, as it does for a document that is gone.
func Refused(err error) bool {
	_, refused := errors.AsType[*cdp.Error](err)
	return refused
}
