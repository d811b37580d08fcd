import { AllCommunityModule, ModuleRegistry } from 'ag-grid-community';
import { AgGridReact } from 'ag-grid-react';
import { post } from '../state.js';

ModuleRegistry.registerModules([AllCommunityModule]);

const months = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const rows = Array.from({ length: 500 }, (_, i) => ({
  account: `Account ${i + 1}`, owner: ['Ann', 'Bob', 'Cem'][i % 3],
  ...Object.fromEntries(months.map((month, m) => [month, (i * 37 + m * 101) % 900])),
}));
const columns = [
  { field: 'account', pinned: 'left', width: 140 },
  { field: 'owner', editable: true },
  ...months.map((field) => ({ field })),
];
const selection = { mode: 'multiRow' };

export default function Page() {
  return (
    <div style={{ height: 400 }}>
      <AgGridReact rowData={rows} columnDefs={columns} rowSelection={selection}
        onCellValueChanged={({ data }) => post('edited', `${data.account} ${data.owner}`)}
        onSelectionChanged={({ api }) => post('picked', api.getSelectedRows().map(({ account }) => account))} />
    </div>
  );
}
