package export

import (
	"context"
	"io"

	"github.com/nqueens/nqueens/store"
)

// WriteRun writes a run's accepted subtotals as an export. It only reads the store.
func WriteRun(ctx context.Context, w io.Writer, st *store.Store, run store.Run) error {
	plan, err := st.Plan(run)
	if err != nil {
		return err
	}
	writer, err := NewWriter(w, plan, run.Shard)
	if err != nil {
		return err
	}
	for answer, err := range st.Accepted(ctx, run.ID) {
		if err != nil {
			return err
		}
		err = writer.Write(Subtotal{
			Task: answer.Task, Count: answer.Subtotal, CPUSeconds: float32(answer.CPU.Seconds()),
			Origin: Origin{Host: answer.Host, Kernel: string(answer.Kernel), Build: answer.Build},
		})
		if err != nil {
			return err
		}
	}
	return writer.Flush()
}
