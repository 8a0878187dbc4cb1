package gpu

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/tests/must"
)

func TestThePTXIsBuiltFromTodaysSource(t *testing.T) {
	hash := sha256.New()
	for _, name := range must.Get(filepath.Glob("_cuda/*")) {
		hash.Write(must.Get(os.ReadFile(name)))
	}
	if !strings.Contains(program, fmt.Sprintf("%x", hash.Sum(nil))) {
		t.Error("_cuda has changed since kernels.ptx was built; run scripts/ptx")
	}
}

func TestTilesDivideACardsTime(t *testing.T) {
	var c clock
	at := func(second int64, tiles int) time.Duration {
		return c.add(tiles, func() time.Time { return time.Unix(second, 0) })
	}
	firstCame, secondCame := at(100, +1), at(102, +1)
	first, second := at(108, -1)-firstCame, at(109, -1)-secondCame
	thirdCame := at(200, +1)
	if third := at(201, -1) - thirdCame; first != 5*time.Second || second != 4*time.Second || third != time.Second {
		t.Errorf("they are charged %v, %v and %v", first, second, third)
	}
}

func TestALeafsRowSetsAreCutIntoTailsThatHoldThem(t *testing.T) {
	var rowSets [][2]Row
	for higher := range uint8(16) {
		for lower := range higher {
			rowSets = append(rowSets, [2]Row{{Rising: higher}, {Rising: lower}})
		}
	}
	for len(rowSets) > 0 {
		tail := tailOf(rowSets)
		if tail.rowSetCount == 0 || tail.rowCount > mostTailRows {
			t.Fatalf("%+v", tail)
		}
		for i, places := range tail.rowSets[:tail.rowSetCount] {
			if got := [2]Row{tail.rows[places[0]], tail.rows[places[1]]}; got != rowSets[i] {
				t.Fatalf("%v became %v", rowSets[i], got)
			}
		}
		for number := range max(mostTailRows*mostColumns, tail.rowSetCount*mostColumns*mostColumns/2) {
			if number*tail.perRow>>20 != number/tail.rowCount || number*tail.perRowSet>>20 != number/tail.rowSetCount {
				t.Fatalf("%+v does not divide %d", tail, number)
			}
		}
		rowSets = rowSets[tail.rowSetCount:]
	}
}

func TestSlicesLeaveRoomForMostBlocks(t *testing.T) {
	// The kilobytes of a T4, a V100, an RTX 4090 or 5090, an A100 and an H100.
	for kilobytes, want := range map[int32]uint32{64: 4, 96: 6, 100: 7, 164: finishBlocks, 228: finishBlocks} {
		room := sliceRoomFor(kilobytes << 10)
		block := warpsInBlock*(benchBytes+room*sliceCellBytes) + reservedBytes
		if blocks := uint32(kilobytes<<10) / block; blocks < want || room < mostTailRows*mostColumns {
			t.Errorf("%d KB holds %d blocks, with room for %d cells each", kilobytes, blocks, room)
		}
	}
}
