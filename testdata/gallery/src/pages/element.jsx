// The one page in Vue. React only gives it a place to mount.
import {
  ElButton, ElDatePicker, ElForm, ElFormItem, ElOption, ElSelect, ElTable, ElTableColumn, ElTransfer,
} from 'element-plus';
import 'element-plus/dist/index.css';
import { createApp, h, reactive } from 'vue';
import { fruits, people, post } from '../state.js';

const Widgets = {
  setup() {
    const state = reactive({ fruit: '', basket: ['Fig'], due: '', team: [] });
    const model = (name) => ({
      modelValue: state[name], 'onUpdate:modelValue': (value) => post(name, (state[name] = value)),
    });
    const options = () => fruits.map((value) => h(ElOption, { value }));
    const item = (label, control) => h(ElFormItem, { label }, () => control);
    const open = ({ row }) => h(ElButton, { onClick: () => post('open', row.name) }, () => 'Open');
    return () => h(ElForm, () => [
      item('Fruit', h(ElSelect, model('fruit'), options)),
      item('Basket', h(ElSelect, { ...model('basket'), multiple: true, filterable: true }, options)),
      item('Due', h(ElDatePicker, { ...model('due'), valueFormat: 'YYYY-MM-DD' })),
      h(ElTable, { data: people.slice(0, 3), onSortChange: ({ order }) => post('sorted', order) }, () => [
        h(ElTableColumn, { prop: 'name', label: 'Name' }),
        h(ElTableColumn, { prop: 'age', label: 'Age', sortable: true }),
        h(ElTableColumn, { label: 'Action' }, open),
      ]),
      h(ElTransfer, { ...model('team'), data: people.map(({ name }) => ({ key: name, label: name })) }),
    ]);
  },
};

function mount(place) {
  const app = createApp(Widgets);
  app.mount(place);
  return () => app.unmount();
}

export default function Page() {
  return <div ref={mount} style={{ overflowX: 'auto' }} />;
}
