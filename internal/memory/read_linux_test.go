package memory

import "testing"

func TestTheMachineIsRead(t *testing.T) {
	if l := Read(); l.Machine == 0 || l.MachineCores == 0 || l.OwnCores == 0 {
		t.Errorf("%+v", l)
	}
}
