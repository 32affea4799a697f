package api

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// progressInterval is well under the time after which clients give up on a silent call.
const progressInterval = 2 * time.Second

// longestSilence is under the five minutes after which Node's fetch gives up on an answer.
const longestSilence = 280 * time.Second

// silentCall marks the context of a call whose caller hears nothing until it ends.
type silentCall struct{}

// streamingProgress answers with a stream only where the caller asks for progress. All others get plain JSON.
func streamingProgress(asStream, asJSON http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var read bytes.Buffer
		var call struct {
			Params struct {
				Meta struct{ ProgressToken json.RawMessage } `json:"_meta"`
			}
		}
		_ = json.NewDecoder(io.TeeReader(r.Body, &read)).Decode(&call) // The handler reads it again, and says what is wrong.
		r.Body = io.NopCloser(io.MultiReader(&read, r.Body))
		if call.Params.Meta.ProgressToken != nil {
			asStream.ServeHTTP(w, r)
		} else {
			asJSON.ServeHTTP(w, r)
		}
	})
}

// withProgress tells a caller who has asked for it that a tool is still waiting.
func withProgress(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		call, isCall := request.(*mcp.CallToolRequest)
		if !isCall || call.Params.GetProgressToken() == nil {
			return next(context.WithValue(ctx, silentCall{}, true), method, request)
		}
		var telling sync.WaitGroup
		answered := make(chan struct{})
		defer telling.Wait()
		defer close(answered)
		telling.Go(func() {
			for waited := progressInterval; ; waited += progressInterval {
				select {
				case <-answered:
					return
				case <-time.After(progressInterval):
				}
				// The answer does not depend on it.
				_ = call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
					ProgressToken: call.Params.GetProgressToken(), Progress: waited.Seconds(), Message: "Waiting for the replays: " + waited.String(),
				})
			}
		})
		return next(ctx, method, request)
	}
}
