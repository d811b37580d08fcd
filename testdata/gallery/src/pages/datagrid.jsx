import { Button } from '@mui/material';
import { DataGrid } from '@mui/x-data-grid';
import { people, post } from '../state.js';

const columns = [
  { field: 'name', headerName: 'Name' },
  { field: 'role', headerName: 'Role', editable: true },
  { field: 'age', headerName: 'Age', type: 'number' },
  { field: 'id', headerName: '', renderCell: ({ row }) => <Button onClick={() => post('open', row.name)}>Open</Button> },
];

export default function Page() {
  return (
    <DataGrid rows={people} columns={columns} checkboxSelection disableRowSelectionOnClick
      processRowUpdate={(row) => (post('edited', `${row.name} ${row.role}`), row)}
      onSortModelChange={([sort]) => post('sorted', `${sort?.field} ${sort?.sort}`)}
      onRowSelectionModelChange={({ ids }) => post('picked', [...ids])} />
  );
}
