import { Dialog, DropdownMenu, Popover, Select } from 'radix-ui';
import { fruits, post } from '../state.js';

const panel = { background: 'white', border: '1px solid', padding: 12 };
const centred = { ...panel, position: 'fixed', top: '30%', left: '30%' };

export default function Page() {
  const item = (name) => <DropdownMenu.Item onSelect={() => post('ran', name)}>{name}</DropdownMenu.Item>;
  return (
    <>
      <Select.Root onValueChange={(value) => post('fruit', value)}>
        <Select.Trigger aria-label="Fruit"><Select.Value placeholder="Pick one" /></Select.Trigger>
        <Select.Portal>
          <Select.Content style={panel}>
            <Select.Viewport>
              {fruits.map((each) => (
                <Select.Item key={each} value={each}><Select.ItemText>{each}</Select.ItemText></Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <DropdownMenu.Root>
        <DropdownMenu.Trigger>Actions</DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content style={panel}>
            {item('Rename')}
            <DropdownMenu.Sub>
              <DropdownMenu.SubTrigger>Share</DropdownMenu.SubTrigger>
              <DropdownMenu.Portal>
                <DropdownMenu.SubContent style={panel}>{item('By mail')}{item('By link')}</DropdownMenu.SubContent>
              </DropdownMenu.Portal>
            </DropdownMenu.Sub>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      <Popover.Root>
        <Popover.Trigger>Dimensions</Popover.Trigger>
        <Popover.Portal>
          <Popover.Content style={panel}>
            <label>Width <input onChange={(event) => post('width', event.target.value)} /></label>
            <Popover.Close>Done</Popover.Close>
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
      <Dialog.Root>
        <Dialog.Trigger>Delete account</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: 'fixed', inset: 0, background: '#0007' }} />
          <Dialog.Content style={centred}>
            <Dialog.Title>Are you sure?</Dialog.Title>
            <Dialog.Description>This cannot be undone.</Dialog.Description>
            <Dialog.Close>Keep</Dialog.Close>
            <Dialog.Close onClick={() => post('deleted', 'account')}>Delete</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </>
  );
}
