package retry

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStepIsRepeatedForAsLongAsItsCallerLikes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pauses, attempts := Pauses{time.Second, time.Minute}, 0
		fail := func() error { attempts++; return io.EOF }
		if err := pauses.Do(t.Context(), fail, func(error) bool { return attempts < 1000 }); !errors.Is(err, io.EOF) || attempts != 1000 {
			t.Errorf("%v after %d attempts", err, attempts)
		}
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Hour, io.ErrClosedPipe)
		defer cancel()
		attempts = 0
		if err := pauses.Do(ctx, fail, func(error) bool { return true }); !errors.Is(err, context.DeadlineExceeded) || attempts < 40 || attempts > 130 {
			t.Errorf("%v after %d attempts in an hour", err, attempts)
		}
	})
}
