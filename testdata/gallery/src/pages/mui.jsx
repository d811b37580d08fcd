import {
  Autocomplete, Button, FormControl, FormControlLabel, InputLabel, MenuItem, Select, Slider, Snackbar, Switch,
  TextField,
} from '@mui/material';
import { DatePicker, LocalizationProvider } from '@mui/x-date-pickers';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { useState } from 'react';
import { fruits, post, usePosted } from '../state.js';

export default function Page() {
  const [size, setSize] = usePosted('size', '');
  const [days, setDays] = usePosted('days', ['Monday']);
  const [alerts, setAlerts] = usePosted('alerts', false);
  const [saved, setSaved] = useState(false);
  const labelled = (label) => (params) => <TextField {...params} label={label} />;
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <FormControl>
        <InputLabel id="size">Size</InputLabel>
        <Select labelId="size" label="Size" value={size} onChange={(event) => setSize(event.target.value)}>
          {['Small', 'Medium', 'Large'].map((each) => <MenuItem key={each} value={each}>{each}</MenuItem>)}
        </Select>
      </FormControl>
      <FormControl>
        <InputLabel id="days">Days</InputLabel>
        <Select multiple labelId="days" label="Days" value={days} onChange={(event) => setDays(event.target.value)}>
          {['Monday', 'Tuesday', 'Friday'].map((each) => <MenuItem key={each} value={each}>{each}</MenuItem>)}
        </Select>
      </FormControl>
      <Autocomplete options={fruits} renderInput={labelled('Fruit')} onChange={(_, value) => post('fruit', value)} />
      <Autocomplete multiple options={fruits} defaultValue={['Fig']} renderInput={labelled('Basket')}
        onChange={(_, value) => post('basket', value)} />
      <Autocomplete multiple freeSolo options={[]} renderInput={labelled('Tags')}
        onChange={(_, value) => post('tags', value)} />
      <DatePicker label="Due" onChange={(day) => post('due', day?.format('YYYY-MM-DD') ?? 'none')} />
      <Slider defaultValue={[20, 60]} getAriaLabel={(i) => ['Lowest', 'Highest'][i]} valueLabelDisplay="auto"
        onChangeCommitted={(_, value) => post('price', value)} />
      <FormControlLabel label="Alerts" control={<Switch checked={alerts} onChange={(_, on) => setAlerts(on)} />} />
      <p>Alerts are {alerts ? 'on' : 'off'}</p>
      <Button onClick={() => (setSaved(true), post('saved', size))}>Save</Button>
      <Snackbar open={saved} autoHideDuration={4000} onClose={() => setSaved(false)} message="Settings saved" />
    </LocalizationProvider>
  );
}
