import { Table, Tree } from 'antd';
import { people, post } from '../state.js';

const columns = [
  { title: 'Name', dataIndex: 'name' },
  {
    title: 'Role', dataIndex: 'role', onFilter: (role, row) => row.role === role,
    filters: ['Admin', 'Editor'].map((text) => ({ text, value: text })),
  },
  { title: 'Age', dataIndex: 'age', sorter: (a, b) => a.age - b.age },
  { title: 'Action', render: (_, row) => <a onClick={() => post('invite', row.name)}>Invite</a> },
];
const leaf = (title) => ({ title, key: title });
const folders = [{ ...leaf('Finance'), children: ['Invoices', 'Receipts'].map(leaf) }, leaf('Legal')];

export default function Page() {
  return (
    <>
      <Tree checkable defaultExpandAll treeData={folders} onCheck={(keys) => post('folders', keys)} />
      <Table columns={columns} dataSource={people} pagination={{ pageSize: 4 }} scroll={{ x: true }}
        rowSelection={{ onChange: (keys) => post('picked', keys) }}
        onChange={(_, { role }, { order }) => post('table', `${role} ${order}`)} />
    </>
  );
}
