// Package logging keeps the services' logs readable in an outage.
package logging

import (
	"context"
	"log"
	"log/slog"
	"strings"
	"sync"
	"time"
)

const quietPeriod = time.Minute

// Throttled returns a logger that writes each warning or error message at most
// once a minute, and then says how many were left out. Messages must be
// constant, with the details in attributes. A nil logger discards everything.
func Throttled(log *slog.Logger) *slog.Logger {
	if log == nil {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(throttle{log.Handler(), &history{messages: map[string]repeat{}}})
}

// Foreign is for a library that logs lines of its own. Each becomes a warning with one
// message, so that they are throttled together.
func Foreign(to *slog.Logger, message string) *log.Logger {
	return log.New(foreign{Throttled(to), message}, "", 0)
}

type foreign struct {
	log     *slog.Logger
	message string
}

func (f foreign) Write(line []byte) (int, error) {
	f.log.Warn(f.message, "error", strings.TrimSpace(string(line)))
	return len(line), nil
}

type throttle struct {
	slog.Handler
	history *history
}

type history struct {
	sync.Mutex
	messages map[string]repeat
}

type repeat struct {
	written time.Time
	skipped int
}

func (t throttle) Handle(ctx context.Context, record slog.Record) error {
	if record.Level >= slog.LevelWarn {
		skipped, due := t.history.note(record)
		if !due {
			return nil
		}
		if skipped > 0 {
			record = record.Clone()
			record.Add("repeats", skipped)
		}
	}
	return t.Handler.Handle(ctx, record)
}

func (h *history) note(record slog.Record) (skipped int, due bool) {
	h.Lock()
	defer h.Unlock()
	last := h.messages[record.Message]
	if record.Time.Sub(last.written) < quietPeriod {
		h.messages[record.Message] = repeat{last.written, last.skipped + 1}
		return 0, false
	}
	h.messages[record.Message] = repeat{written: record.Time}
	return last.skipped, true
}

func (t throttle) WithAttrs(attrs []slog.Attr) slog.Handler {
	return throttle{t.Handler.WithAttrs(attrs), t.history}
}

func (t throttle) WithGroup(name string) slog.Handler {
	return throttle{t.Handler.WithGroup(name), t.history}
}
