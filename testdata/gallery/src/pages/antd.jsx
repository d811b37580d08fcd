import { Button, Cascader, DatePicker, Form, Modal, Select, Slider, TreeSelect, Upload } from 'antd';
import { useState } from 'react';
import { fruits, optionsOf, post } from '../state.js';

const rooms = optionsOf(Array.from({ length: 400 }, (_, i) => `Room ${i + 1}`));
const places = [['Europe', 'Oslo', 'Rome'], ['Asia', 'Hanoi', 'Seoul']].map(([label, ...cities]) => ({
  label, value: label.toLowerCase(), children: optionsOf(cities),
}));
const day = (value) => value?.format?.('YYYY-MM-DD') ?? value;

function changed(values) {
  const [[name, value]] = Object.entries(values);
  if (name !== 'volume') post(name, Array.isArray(value) ? value.map(day) : day(value) ?? 'none');
}

export default function Page() {
  const [booking, setBooking] = useState(false);
  const item = (label, control) => <Form.Item label={label} name={label.toLowerCase()}>{control}</Form.Item>;
  return (
    <Form layout="vertical" size="small" onValuesChange={changed} initialValues={{ basket: ['fig'], volume: 10 }}>
      {item('Size', <Select placeholder="Pick one" options={optionsOf(['Small', 'Medium', 'Large'])} />)}
      {item('Fruit', <Select showSearch options={optionsOf(fruits)} />)}
      {item('Basket', <Select mode="multiple" options={optionsOf(fruits)} />)}
      {item('Tags', <Select mode="tags" />)}
      {item('Room', <Select options={rooms} />)}
      {item('Office', <Cascader options={places} />)}
      {item('Branch', <TreeSelect treeData={places} />)}
      {item('Stay', <DatePicker.RangePicker />)}
      {item('Volume', <Slider onChangeComplete={(value) => post('volume', value)} />)}
      <Upload beforeUpload={(file) => (post('uploaded', file.name), false)}><Button>Attach</Button></Upload>
      <Button onClick={() => setBooking(true)}>Book</Button>
      <Modal title="Booking" open={booking} onOk={() => setBooking(false)} onCancel={() => setBooking(false)}>
        {item('Arrival', <DatePicker />)}
      </Modal>
    </Form>
  );
}
