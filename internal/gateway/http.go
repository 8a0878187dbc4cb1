package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/nqueens/nqueens/internal/gateway/wire"
)

var statuses = map[wire.Code]int{
	"":                 http.StatusOK,
	wire.BadRequest:    http.StatusBadRequest,
	wire.BadToken:      http.StatusUnauthorized,
	wire.Revoked:       http.StatusUnauthorized,
	wire.Distrusted:    http.StatusForbidden,
	wire.NoRoute:       http.StatusNotFound,
	wire.UnknownWorker: http.StatusConflict,
	wire.TooLarge:      http.StatusRequestEntityTooLarge,
	wire.OverLimit:     http.StatusTooManyRequests,
	wire.Unavailable:   http.StatusServiceUnavailable,
}

func refuse(code wire.Code, format string, args ...any) error {
	return &wire.Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Handler serves the protocol.
func (g *Gateway) Handler() http.Handler {
	mux := http.NewServeMux()
	route(g, mux, wire.BeatPath, g.beat)
	route(g, mux, wire.TakePath, g.take)
	route(g, mux, wire.AnswersPath, g.answers)
	route(g, mux, wire.HandBackPath, g.handBack)
	route(g, mux, wire.LeavePath, g.leave)
	mux.HandleFunc("GET /{$}", welcome)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		g.refuse(w, r, "other", refuse(wire.NoRoute, "this is an nqueens gateway, with protocol version 1; workers POST to %s and its siblings", wire.BeatPath))
	})
	return mux
}

func route[Request, Reply any](g *Gateway, mux *http.ServeMux, path string, serve func(context.Context, guest, Request) (Reply, error)) {
	answer := func(w http.ResponseWriter, r *http.Request) (reply Reply, err error) {
		who, err := g.authenticate(r)
		if err != nil {
			return reply, err
		}
		if r.ContentLength > wire.MostBodyBytes {
			return reply, errTooLarge
		}
		done, err := who.admit()
		if err != nil {
			return reply, err
		}
		defer done()
		request, err := read[Request](&meter{body: http.MaxBytesReader(w, r.Body, wire.MostBodyBytes), rate: who.rate})
		if err != nil {
			return reply, err
		}
		return serve(r.Context(), who, request)
	}
	mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		if reply, err := answer(w, r); err != nil {
			g.refuse(w, r, path, err)
		} else {
			g.Observer.Replied(path, "")
			write(w, "", reply)
		}
	})
}

var errTooLarge = refuse(wire.TooLarge, "a request may have %d bytes", wire.MostBodyBytes)

func read[Request any](from io.Reader) (request Request, err error) {
	body, err := io.ReadAll(from)
	if errors.As(err, new(*http.MaxBytesError)) {
		return request, errTooLarge
	} else if errors.Is(err, errOverRate) {
		return request, err
	} else if err != nil {
		return request, refuse(wire.Unavailable, "the request did not arrive whole")
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return request, refuse(wire.BadRequest, "the body is not the JSON that this route takes: %.200s", err)
	}
	return request, nil
}

// refuse keeps the servers' errors, which name their addresses, for the log.
func (g *Gateway) refuse(w http.ResponseWriter, r *http.Request, route string, err error) {
	refusal, ok := errors.AsType[*wire.Refusal](err)
	if !ok {
		refusal = &wire.Refusal{Code: wire.Unavailable, Message: "the gateway cannot use its database just now"}
		if r.Context().Err() == nil {
			g.Log.Warn("trouble with the database", "error", err)
		}
	}
	switch statuses[refusal.Code] {
	case http.StatusUnauthorized:
		g.Log.Warn("refused a token", "from", r.RemoteAddr, "reason", refusal.Message)
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	g.Observer.Replied(route, refusal.Code)
	write(w, refusal.Code, refusal)
}

func write[Body any](w http.ResponseWriter, code wire.Code, body Body) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(statuses[code])
	_ = json.NewEncoder(w).Encode(body) // a worker that has gone asks again
}
