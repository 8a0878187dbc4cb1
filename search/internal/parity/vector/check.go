package vector

import (
	"context"
	"fmt"
	"runtime"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// Check has each engine count a known tile, unless they have already.
func (k *Kernel) Check(ctx context.Context, known tile.Known) error {
	if k.checked[known] {
		return nil
	}
	defer runtime.KeepAlive(k.workspace)
	t := known.Tile()
	k.stop = ctx.Done()
	for index, e := range k.engines {
		if !e.takes(t) {
			continue
		}
		got, exact := e.count(k.workspace, t)
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := known.Compare(fmt.Sprint("engine ", index+1), got); exact && err != nil {
			return err
		}
	}
	k.checked[known] = true
	return nil
}
